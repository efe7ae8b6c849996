// Package stocketcd runs an unmodified etcd without the agent, as the source of a backup or on restored data.
// Only tests may import it.
//
// Start with NewEtcd. Each etcd listens on its own loopback address, and is killed when its test ends.
package stocketcd
