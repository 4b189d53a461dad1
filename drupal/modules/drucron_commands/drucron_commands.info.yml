name: drucron commands
type: module
description: 'Runs the Drush commands and scripts of drucron.yml as jobs, and looks after the migrations that jobs run.'
package: Performance and scalability
core_version_requirement: ^10.6 || ^11 || ^12
dependencies:
  - drucron:drucron
