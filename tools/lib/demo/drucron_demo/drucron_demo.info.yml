name: drucron demo
type: module
description: 'A queue whose worker adds up its items and shows its progress.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
