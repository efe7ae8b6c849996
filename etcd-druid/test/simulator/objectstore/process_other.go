//go:build !linux

package objectstore

import "syscall"

// endsWithParent sets nothing, because only Linux can kill a process when its parent ends.
func endsWithParent() *syscall.SysProcAttr {
	return nil
}
