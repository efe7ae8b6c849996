// Package records protects the claims and ClusterManagers of cluster-claim-operator as records of approvals. It
// encrypts passwords that were stored in plain text, and archives a record when its namespace is deleted.
//
// It writes only the resource itself, and ConfigMaps in the operator's namespace.
package records
