// Package config reads the file that the flag --config names: an OperatorConfiguration in the format of Gardener's
// etcd-druid.
//
// It belongs to the etcd-druid program. config.go has the settings and their defaults, and load.go reads the file.
// The package touches nothing but that file.
package config
