//go:build !linux

package localetcd

import "syscall"

// endWithParent does nothing, because only Linux can end a process together with its parent.
func endWithParent() *syscall.SysProcAttr {
	return nil
}
