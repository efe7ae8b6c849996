//go:build !linux

package objectstore

import "syscall"

func endsWithParent() *syscall.SysProcAttr { return nil }
