name: drucron test of migrations
type: module
description: 'Migrations whose rows play the scripts of drucron_test.'
package: Testing
dependencies:
  - drupal:migrate
  - drucron:drucron_test
