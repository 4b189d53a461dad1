id: plain
label: Rows
source:
  plugin: drucron_test_rows
  key: default
process:
  id: id
destination:
  plugin: drucron_test_stage
