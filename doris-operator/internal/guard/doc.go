// Package guard is the logic of doris-guard, the module's second program. It runs before an FE's entry point, and
// keeps the FE from founding a second cluster and from starting on the metadata of a member that has been dropped.
//
// The operator does not import it. What the two programs share is in package guardcontract.
package guard
