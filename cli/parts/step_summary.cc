#include "cli/parts/step_summary.h"

#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "common/text.h"
#include "common/time.h"
#include "common/value.h"
#include "google/protobuf/text_format.h"

namespace weir::cli {
namespace {

using google::protobuf::DynamicCastMessage;
using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

constexpr int kSingular = -1;

std::string MessageText(const Message& message);

std::string ElementText(const Message& message, const FieldDescriptor& field, int index) {
  const google::protobuf::Reflection& reflection = *message.GetReflection();
  const bool singular = index == kSingular;
  std::string text;
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return MessageText(singular ? reflection.GetMessage(message, &field)
                                  : reflection.GetRepeatedMessage(message, &field, index));
    case FieldDescriptor::CPPTYPE_ENUM:
      return EnumWord(singular ? *reflection.GetEnum(message, &field)
                               : *reflection.GetRepeatedEnum(message, &field, index));
    case FieldDescriptor::CPPTYPE_STRING:
      text = singular ? reflection.GetString(message, &field)
                      : reflection.GetRepeatedString(message, &field, index);
      absl::RemoveExtraAsciiWhitespace(&text);
      std::ranges::replace(text, '\n', ' ');
      return text;
    default:
      google::protobuf::TextFormat::PrintFieldValueToString(message, &field, index, &text);
      return text;
  }
}

std::string FieldText(const Message& message, const FieldDescriptor& field) {
  if (field.options().GetExtension(v1::byte_size)) {
    return SizeText(message.GetReflection()->GetUInt64(message, &field));
  }
  if (!field.is_repeated()) return ElementText(message, field, kSingular);
  std::vector<std::string> elements(message.GetReflection()->FieldSize(message, &field));
  for (int index = 0; std::string& element : elements) {
    element = ElementText(message, field, index++);
  }
  const bool mapping = field.options().GetExtension(v1::keyed);
  return absl::StrCat(mapping ? "{" : "[", absl::StrJoin(elements, ", "), mapping ? "}" : "]");
}

// Those that the project wrote, less nested steps.
std::vector<const FieldDescriptor*> WrittenFields(const Message& message) {
  std::vector<const FieldDescriptor*> fields;
  message.GetReflection()->ListFields(message, &fields);
  std::erase_if(fields, [](const FieldDescriptor* field) {
    return field->options().GetExtension(v1::derived) ||
           field->message_type() == v1::Step::descriptor();
  });
  return fields;
}

std::string MessageText(const Message& message) {
  if (const auto* value = DynamicCastMessage<v1::Value>(&message)) return ValueText(*value);
  if (const auto* duration = DynamicCastMessage<google::protobuf::Duration>(&message)) {
    return DurationText(FromProto(*duration));
  }
  const std::vector<const FieldDescriptor*> fields = WrittenFields(message);
  const auto is_short = [&](size_t index) {
    return fields.size() == index + 1 && fields[index]->options().GetExtension(v1::short_form);
  };
  if (is_short(0)) return FieldText(message, *fields[0]);
  if (is_short(1) && fields[0]->name() == "name") {
    return absl::StrCat(FieldText(message, *fields[0]), ": ", FieldText(message, *fields[1]));
  }
  const auto pair = [&](std::string* out, const FieldDescriptor* field) {
    absl::StrAppend(out, field->name(), ": ", FieldText(message, *field));
  };
  return absl::StrCat("{", absl::StrJoin(fields, ", ", pair), "}");
}

}  // namespace

std::string SummaryOf(const v1::Step& step) {
  std::vector<std::string> parts;
  for (const FieldDescriptor* field : WrittenFields(step)) {
    if (field->number() == v1::Step::kNameFieldNumber) continue;
    const std::string text = FieldText(step, *field);
    parts.push_back(text == "{}" ? std::string(field->name())
                                 : absl::StrCat(field->name(), ": ", text));
  }
  return absl::StrJoin(parts, ", ");
}

}  // namespace weir::cli
