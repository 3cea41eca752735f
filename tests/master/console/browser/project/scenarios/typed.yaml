params:
  key: {type: int, description: The key to load}
  region: {type: text, values: [north, south], default: north}
  rate: {type: decimal, default: 1.10}
  stores: {type: list, default: [Oslo]}
  batch: {type: int, default: null}
steps:
  - log: ${key} ${region} ${rate}
