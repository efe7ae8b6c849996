// Package storeaccess turns a StoreSpec into the volumes, mounts and location that a pod needs to use a backup
// store, and validates the spec.
//
// It belongs to the etcd-druid program. The members' pods and the agent's Jobs all use it; start at For. It never
// contacts a store, and links no cloud SDK.
package storeaccess
