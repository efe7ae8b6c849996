// Package config holds what the administrator of cluster-claim-operator decides, and no claim can change: the content
// of the file that --config names.
//
// Start with Parse in config.go. Settings, in settings.go, is the part that each cluster records and keeps. The package
// does no I/O.
package config
