package main

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// subvolumes is the CephFS driver.
type subvolumes struct{}

// fs returns the arguments of `ceph fs VERB` within the session's file system and group.
func (s *session) fs(verb string, args ...string) []string {
	return slices.Concat(
		[]string{"fs"}, strings.Fields(verb), []string{s.fileSystem}, args,
		[]string{"--group_name", s.CephFS.SubvolumeGroup},
	)
}

// locate follows cephfs/core/filesystem.go.
func (subvolumes) locate(ctx context.Context, s *session, parameters map[string]string) error {
	var dump struct {
		FileSystems []struct {
			ID     int64
			MDSMap struct {
				Name string `json:"fs_name"`
			}
		}
	}
	if err := s.query(ctx, &dump, "ceph", "fs", "dump"); err != nil {
		return err
	}

	for _, each := range dump.FileSystems {
		if each.MDSMap.Name == parameters["fsName"] || each.ID == s.locationID && parameters == nil {
			s.locationID = each.ID
			s.fileSystem = each.MDSMap.Name
		}
	}

	var listed []struct {
		Name         string
		MetadataPool string `json:"metadata_pool"`
	}
	if err := s.query(ctx, &listed, "ceph", "fs", "ls"); err != nil {
		return err
	}

	for _, each := range listed {
		if each.Name == s.fileSystem {
			s.pool = each.MetadataPool
			s.namespace = s.CephFS.RadosNamespace

			return nil
		}
	}

	return fmt.Errorf("there is no file system %q, or with the ID %d", parameters["fsName"], s.locationID)
}

// create follows cephfs/core/volume.go.
func (subvolumes) create(ctx context.Context, s *session, wanted order) error {
	size := strconv.FormatInt(wanted.bytes, 10)
	args := s.fs("subvolume create", wanted.name, "--size", size, "--pool_layout", wanted.parameters["pool"])

	return s.run(ctx, "ceph", args...)
}

// copySnapshot follows cephfs/core/snapshot.go and clone.go. Ceph copies in the background, and the
// provisioner is told to ask again.
func (b subvolumes) copySnapshot(ctx context.Context, s *session, wanted order, source, snapshot string) error {
	args := s.fs("subvolume snapshot clone", source, snapshot, wanted.name,
		"--target_group_name", s.CephFS.SubvolumeGroup, "--pool_layout", wanted.parameters["pool"])
	if err := ignoring(syscall.EEXIST, s.run(ctx, "ceph", args...)); err != nil {
		return err
	}

	var clone struct{ Status struct{ State string } }
	if err := s.query(ctx, &clone, "ceph", s.fs("clone status", wanted.name)...); err != nil {
		return err
	}

	if clone.Status.State != "complete" {
		return status.Errorf(codes.Aborted, "the clone is %s", clone.Status.State)
	}

	return b.expand(ctx, s, wanted.name, wanted.bytes)
}

// clone follows cephfs/core/clone.go, which goes through a snapshot of the clone's name.
func (b subvolumes) clone(ctx context.Context, s *session, wanted order, source string) error {
	err := s.run(ctx, "ceph", s.fs("subvolume snapshot create", source, wanted.name)...)
	if err := ignoring(syscall.EEXIST, err); err != nil {
		return err
	}

	if err := b.copySnapshot(ctx, s, wanted, source, wanted.name); err != nil {
		return err
	}

	return s.run(ctx, "ceph", s.fs("subvolume snapshot rm", source, wanted.name, "--force")...)
}

func (b subvolumes) restore(ctx context.Context, s *session, wanted order, source snapshot) error {
	if err := s.run(ctx, "ceph", s.fs("subvolume snapshot info", source.volume, source.name())...); err != nil {
		return err
	}

	return b.copySnapshot(ctx, s, wanted, source.volume, source.name())
}

// directoryOf returns what to mount, and for a view where its snapshot is below that. It follows
// cephfs/store/volumeoptions.go, which looks the snapshot up on every call.
func directoryOf(ctx context.Context, s *session, target volume) (root, snapshot string, _ error) {
	name := target.name()
	if target.backing != nil {
		name = target.backing.volume
	}

	var info struct{ Path string }
	if err := s.query(ctx, &info, "ceph", s.fs("subvolume info", name)...); err != nil {
		return "", "", err
	}

	if target.backing == nil {
		return info.Path, "", nil
	}

	if err := s.run(ctx, "ceph", s.fs("subvolume snapshot info", name, target.backing.name())...); err != nil {
		return "", "", err
	}

	return path.Dir(info.Path), path.Join(".snap", target.backing.name(), path.Base(info.Path)), nil
}

// describe follows cephfs/controllerserver.go.
func (subvolumes) describe(ctx context.Context, s *session, made volume) (map[string]string, error) {
	name := made.name()
	if made.backing != nil {
		name = made.backing.volume
	}

	directory, err := s.output(ctx, "ceph", s.fs("subvolume getpath", name)...)

	return map[string]string{"subvolumeName": made.name(), "subvolumePath": directory}, err
}

// expand follows cephfs/core/volume.go.
func (subvolumes) expand(ctx context.Context, s *session, name string, bytes int64) error {
	return s.run(ctx, "ceph", s.fs("subvolume resize", name, strconv.FormatInt(bytes, 10), "--no_shrink")...)
}

// remove follows cephfs/core/volume.go.
func (subvolumes) remove(ctx context.Context, s *session, name string) error {
	return ignoring(syscall.ENOENT, s.run(ctx, "ceph", s.fs("subvolume rm", name, "--retain-snapshots")...))
}

// snapshot follows cephfs/core/snapshot.go.
func (subvolumes) snapshot(ctx context.Context, s *session, wanted snapshot) error {
	if err := s.run(ctx, "ceph", s.fs("subvolume snapshot create", wanted.volume, wanted.name())...); err != nil {
		return err
	}

	return s.run(ctx, "ceph", s.fs("subvolume snapshot info", wanted.volume, wanted.name())...)
}

func (subvolumes) removeSnapshot(ctx context.Context, s *session, made snapshot) error {
	return s.run(ctx, "ceph", s.fs("subvolume snapshot rm", made.volume, made.name(), "--force")...)
}

// metadata follows cephfs/core/metadata.go and snapshot_metadata.go. A view's metadata is its snapshot's.
func metadata(ctx context.Context, s *session, target volume, verb string, args ...string) error {
	subject := "subvolume"
	names := []string{target.name()}
	if target.backing != nil {
		subject = "subvolume snapshot"
		names = []string{target.backing.volume, target.backing.name()}
	}

	return s.run(ctx, "ceph", s.fs(subject+" metadata "+verb, append(names, args...)...)...)
}

// userKey is where 3.17's cephfs/core/metadata.go records which Ceph user a node has mounted a volume as.
func userKey(s *session, target volume, node string) string {
	return path.Join(".cephfs.csi.ceph.com/userid", s.handleOf(target.uuid), node)
}

// attach follows 3.17's cephfs/controllerserver.go, which looks for a restriction to a service account.
func (subvolumes) attach(ctx context.Context, s *session, target volume) error {
	return metadata(ctx, s, target, "ls")
}

// detach follows 3.17's cephfs/controllerserver.go.
func (subvolumes) detach(ctx context.Context, s *session, target volume, node string) error {
	return ignoring(syscall.ENOENT, metadata(ctx, s, target, "rm", userKey(s, target, node)))
}
