// Package conf reads Doris's conf files, such as fe.conf and be.conf, and works out which directories they name.
// The operator and doris-guard both use it. It does no I/O.
//
// A conf file may hold passwords, so no error of this package quotes a value. Start with Parse in conf.go.
package conf
