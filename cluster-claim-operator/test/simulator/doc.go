// Package simulator stands in for the systems around cluster-claim-operator, in the test kit's worlds. Only tests may
// import it.
//
// Model plays Cluster API, etcd-druid, the namespace controller and an approver. It reports every object as ready at
// once, and makes no machine. Workloads plays the API servers of claimed clusters, and only stores objects.
//
// The tests in clusterapi_test.go and addons_test.go use Cluster API's real managers and a real API server instead.
package simulator
