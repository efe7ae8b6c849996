// Package operator holds the names that all controllers and the webhook of the etcd-druid program agree on.
//
// Its sub-packages are what several controllers share:
//
//   - config reads the operator's configuration file.
//   - images knows the default container images.
//   - invalid describes the mistakes in a resource's spec.
//   - jobrun tells how a Job has ended.
//   - podspec builds the parts that the members' pods and the Jobs' pods have in common.
//   - rawtemplate decodes the templates that a CRD stores without a schema.
//   - storeaccess gives a pod access to a backup store.
//
// None of them imports a controller, and the etcd-agent program imports none of them.
package operator
