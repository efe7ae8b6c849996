// Package meta simulates the HTTP API of Doris's meta service. Only tests may import it.
//
// It has no server and no clock of its own: package engine passes each call to a Store. A comment that begins with
// "Source:" names the files of Doris that a rule follows. Start with Store.Call in store.go.
package meta
