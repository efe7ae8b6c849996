// Package integration tests the operator's three controllers from outside. They run against a real API server, under
// the chart's RBAC, and the simulator of test/simulator plays Doris and the kubelet. The package has only tests.
//
// Start with world_test.go, which has the helpers that most tests use, and then with any test in scale_test.go.
// kit_test.go and fields_test.go describe the kinds to the test kit's searches.
//
// The tests spell out stored names, such as annotations and condition types, so that a change to one fails them.
package integration
