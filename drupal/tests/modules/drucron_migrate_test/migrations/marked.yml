id: marked
label: Rows behind a high-water mark
source:
  plugin: drucron_test_rows
  key: default
  # As for a source on another server, only the mark tells which rows are new.
  ignore_map: true
  high_water_property:
    name: changed
process:
  id: id
destination:
  plugin: drucron_test_stage
