name: 'drucron platform test'
type: module
description: 'Other backends for the queue and the lock.'
package: Testing
core_version_requirement: ^10.6 || ^11 || ^12
