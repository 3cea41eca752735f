params:
  id: {type: int}
steps:
  - load:
      from: {connection: erp, query: "select ${id} as id"}
      to: {connection: dw, table: copy}
      mode: append
