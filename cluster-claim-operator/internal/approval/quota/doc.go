// Package quota keeps concurrent claims within their quotas, however many processes of cluster-claim-operator run.
//
// Before a claim writes its ClusterManager, it writes a reservation into one ConfigMap, the ledger. That write fails
// if another claim has written the ledger since this one counted. Start with Ledger.Reserve.
//
// The package reads from the API server, never from the cache, and writes only the ledger.
package quota
