// Command cephcsi simulates ceph-csi, for tests in which the real driver is not available. It takes the real driver's
// flags, config and Secrets, advertises its capabilities, and sends its commands to a real Ceph. It uses Ceph's
// programs where the real driver uses their libraries. It is never part of a release.
//
// Start with controller.go. rbd.go and cephfs.go have what differs between the two drivers.
//
// Comments name the file of ceph-csi, below internal/, that each rule follows. They follow the source of October 2024
// (52fcb7b00). Those marked "3.17" follow files from 2026, because that release's tag was not available.
//
// It cannot map block devices, encrypt, flatten long chains of clones, or fence.
package main
