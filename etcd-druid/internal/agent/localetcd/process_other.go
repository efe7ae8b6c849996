//go:build !linux

package localetcd

import "syscall"

func endWithParent() *syscall.SysProcAttr { return nil }
