params:
  n: {type: int}
steps:
  - start: {scenario: append, for_each: {count: "${n}"}, params: {id: "${item}"}}
