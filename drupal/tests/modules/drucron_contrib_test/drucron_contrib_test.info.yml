name: drucron contrib test
type: module
description: 'Gives contributed modules work, and writes down what they do with it.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - advancedqueue:advancedqueue
  - drucron:drucron_test
  - feeds:feeds
  - purge:purge_processor_cron
  - purge:purge_queuer_coretags
  - scheduler:scheduler
  - search_api:search_api_db
  - simplenews:simplenews
  - xmlsitemap:xmlsitemap
