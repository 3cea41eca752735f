#include "common/json/message_json.h"

#include "absl/strings/str_cat.h"
#include "common/text.h"
#include "common/time.h"

namespace weir {
namespace {

using google::protobuf::DynamicCastMessage;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr int kSingular = -1;

void WriteElement(JsonWriter& json, const Message& message, const FieldDescriptor& field,
                  int index) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
#define WEIR_GET(Type)                                        \
  (index == kSingular ? reflection.Get##Type(message, &field) \
                      : reflection.GetRepeated##Type(message, &field, index))
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      json.Number(absl::StrCat(WEIR_GET(Int32)));
      break;
    case FieldDescriptor::CPPTYPE_INT64:
      json.Number(absl::StrCat(WEIR_GET(Int64)));
      break;
    case FieldDescriptor::CPPTYPE_UINT32:
      json.Count(WEIR_GET(UInt32));
      break;
    case FieldDescriptor::CPPTYPE_UINT64:
      json.Count(WEIR_GET(UInt64));
      break;
    case FieldDescriptor::CPPTYPE_DOUBLE:
      json.Real(WEIR_GET(Double));
      break;
    case FieldDescriptor::CPPTYPE_FLOAT:
      json.Real(WEIR_GET(Float));
      break;
    case FieldDescriptor::CPPTYPE_BOOL:
      json.Bool(WEIR_GET(Bool));
      break;
    case FieldDescriptor::CPPTYPE_ENUM:
      json.TextOrNull(EnumWord(*WEIR_GET(Enum)));
      break;
    case FieldDescriptor::CPPTYPE_STRING:
      json.TextOrNull(WEIR_GET(String));
      break;
    case FieldDescriptor::CPPTYPE_MESSAGE:
      WriteMessage(json, WEIR_GET(Message));
      break;
  }
#undef WEIR_GET
}

void WriteRepeated(JsonWriter& json, const Message& message, const FieldDescriptor& field) {
  const bool named = field.message_type() == v1::NamedValue::descriptor() ||
                     field.message_type() == v1::NamedText::descriptor();
  named ? json.BeginObject() : json.BeginArray();
  const int size = message.GetReflection()->FieldSize(message, &field);
  for (int index = 0; index < size; ++index) WriteElement(json, message, field, index);
  named ? json.EndObject() : json.EndArray();
}

}  // namespace

void WriteValue(JsonWriter& json, const v1::Value& value) {
  switch (value.type()) {
    case v1::VALUE_TYPE_UNSPECIFIED:
      json.Null();
      break;
    case v1::VALUE_TYPE_INT:
    case v1::VALUE_TYPE_DECIMAL:
      json.Number(value.text());
      break;
    case v1::VALUE_TYPE_BOOL:
      json.Bool(value.text() == "true");
      break;
    case v1::VALUE_TYPE_LIST:
      WriteMessages(json, value.items());
      break;
    default:
      json.Text(value.text());
  }
}

void WriteMessage(JsonWriter& json, const Message& message) {
  if (const auto* instant = DynamicCastMessage<google::protobuf::Timestamp>(&message)) {
    json.Text(InstantText(FromProto(*instant)));
  } else if (const auto* duration = DynamicCastMessage<google::protobuf::Duration>(&message)) {
    json.Real(absl::ToDoubleSeconds(FromProto(*duration)));
  } else if (const auto* value = DynamicCastMessage<v1::Value>(&message)) {
    WriteValue(json, *value);
  } else if (const auto* named_value = DynamicCastMessage<v1::NamedValue>(&message)) {
    WriteValue(json.Key(named_value->name()), named_value->value());
  } else if (const auto* named_text = DynamicCastMessage<v1::NamedText>(&message)) {
    json.Key(named_text->name()).Text(named_text->text());
  } else {
    const google::protobuf::Descriptor& type = *message.GetDescriptor();
    json.BeginObject();
    for (int index = 0; index < type.field_count(); ++index) {
      WriteField(json, message, *type.field(index));
    }
    // A default of NULL is written as a missing one is.
    if (const auto* declared = DynamicCastMessage<v1::Declaration>(&message)) {
      json.Key("required").Bool(!declared->has_default_());
    }
    json.EndObject();
  }
}

void WriteField(JsonWriter& json, const Message& message, const FieldDescriptor& field) {
  json.Key(field.name());
  if (field.is_repeated()) {
    WriteRepeated(json, message, field);
  } else if (field.has_presence() && !message.GetReflection()->HasField(message, &field)) {
    json.Null();
  } else {
    WriteElement(json, message, field, kSingular);
  }
}

}  // namespace weir
