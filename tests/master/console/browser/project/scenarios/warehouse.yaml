description: Loads a small warehouse.
steps:
  - name: write_files
    run: |
      printf 'id,name\n1,Oslo\n2,Bergen\n3,Bodø\n' > stores.csv
      printf 'id,sold_on,amount\n1,2027-01-04,8000\n2,2027-01-04,1500\n3,2027-01-05,500\n' > sales.csv
  - name: dimensions
    parallel:
      - name: load_stores
        load: {from: {file: stores.csv}, to: {connection: dw, table: stores}, mode: replace}
      - {name: quick_branch, sleep: 0s}
      - {name: slow_branch, needs: [load_stores], sleep: 100ms}
  - {name: farewell, log: Nearly done}
  - name: load_sales
    load:
      from: {file: sales.csv}
      to: {connection: dw, table: sales}
      mode: replace
      lookups: [{cache: store_names, match: {id: id}, take: {store: name, delay: name}}]
      tuning: {buffer: 8MiB}
