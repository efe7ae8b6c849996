package main

import (
	"context"
	"fmt"
	"path"
	"strconv"
	"strings"
	"syscall"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// cephFSBackend is the CephFS driver.
type cephFSBackend struct{}

// fsArgs returns the arguments of `ceph fs VERB` within the session's file system and group.
func (s *session) fsArgs(verb string, args ...string) []string {
	words := append([]string{"fs"}, strings.Fields(verb)...)
	words = append(words, s.fileSystem)
	words = append(words, args...)

	return append(words, "--group_name", s.CephFS.SubvolumeGroup)
}

// runFS runs `ceph fs VERB` within the session's file system and group.
func (s *session) runFS(ctx context.Context, verb string, args ...string) error {
	return s.run(ctx, "ceph", s.fsArgs(verb, args...)...)
}

// locate follows cephfs/core/filesystem.go.
func (cephFSBackend) locate(ctx context.Context, sess *session, parameters map[string]string) error {
	var dump struct {
		FileSystems []struct {
			ID     int64
			MDSMap struct {
				Name string `json:"fs_name"`
			}
		}
	}
	if err := sess.runJSON(ctx, &dump, "ceph", "fs", "dump"); err != nil {
		return err
	}

	for _, fileSystem := range dump.FileSystems {
		matchesClass := fileSystem.MDSMap.Name == parameters["fsName"]
		matchesHandle := parameters == nil && fileSystem.ID == sess.locationID

		if matchesClass || matchesHandle {
			sess.locationID = fileSystem.ID
			sess.fileSystem = fileSystem.MDSMap.Name
		}
	}

	var listed []struct {
		Name         string
		MetadataPool string `json:"metadata_pool"`
	}
	if err := sess.runJSON(ctx, &listed, "ceph", "fs", "ls"); err != nil {
		return err
	}

	for _, fileSystem := range listed {
		if fileSystem.Name == sess.fileSystem {
			sess.pool = fileSystem.MetadataPool
			sess.namespace = sess.CephFS.RadosNamespace

			return nil
		}
	}

	return fmt.Errorf("there is no file system %q, or with the ID %d", parameters["fsName"], sess.locationID)
}

// create follows cephfs/core/volume.go.
func (cephFSBackend) create(ctx context.Context, sess *session, requested volumeRequest) error {
	size := strconv.FormatInt(requested.bytes, 10)
	pool := requested.parameters["pool"]

	return sess.runFS(ctx, "subvolume create", requested.name, "--size", size, "--pool_layout", pool)
}

// copySnapshot follows cephfs/core/snapshot.go and clone.go. Ceph copies in the background, and the
// provisioner is told to ask again.
func (b cephFSBackend) copySnapshot(
	ctx context.Context, sess *session, requested volumeRequest, source, snapshot string,
) error {
	err := sess.runFS(ctx, "subvolume snapshot clone", source, snapshot, requested.name,
		"--target_group_name", sess.CephFS.SubvolumeGroup, "--pool_layout", requested.parameters["pool"])
	if ignoreErrno(syscall.EEXIST, err) != nil {
		return err
	}

	var clone struct{ Status struct{ State string } }
	if err := sess.runJSON(ctx, &clone, "ceph", sess.fsArgs("clone status", requested.name)...); err != nil {
		return err
	}

	if clone.Status.State != "complete" {
		return status.Errorf(codes.Aborted, "the clone is %s", clone.Status.State)
	}

	return b.expand(ctx, sess, requested.name, requested.bytes)
}

// clone follows cephfs/core/clone.go, which goes through a snapshot of the clone's name.
func (b cephFSBackend) clone(ctx context.Context, sess *session, requested volumeRequest, source string) error {
	err := sess.runFS(ctx, "subvolume snapshot create", source, requested.name)
	if ignoreErrno(syscall.EEXIST, err) != nil {
		return err
	}

	if err := b.copySnapshot(ctx, sess, requested, source, requested.name); err != nil {
		return err
	}

	return sess.runFS(ctx, "subvolume snapshot rm", source, requested.name, "--force")
}

func (b cephFSBackend) restore(ctx context.Context, sess *session, requested volumeRequest, source snapshot) error {
	if err := sess.runFS(ctx, "subvolume snapshot info", source.volume, source.name()); err != nil {
		return err
	}

	return b.copySnapshot(ctx, sess, requested, source.volume, source.name())
}

// mountPathsOf returns the directory to mount. For a view, it also returns the snapshot's path below that. It
// follows cephfs/store/volumeoptions.go, which looks the snapshot up on every call.
func mountPathsOf(ctx context.Context, sess *session, target volume) (root, snapshotPath string, err error) {
	name := target.name()
	if target.backing != nil {
		name = target.backing.volume
	}

	var info struct{ Path string }
	if err := sess.runJSON(ctx, &info, "ceph", sess.fsArgs("subvolume info", name)...); err != nil {
		return "", "", err
	}

	if target.backing == nil {
		return info.Path, "", nil
	}

	if err := sess.runFS(ctx, "subvolume snapshot info", name, target.backing.name()); err != nil {
		return "", "", err
	}

	root = path.Dir(info.Path)
	snapshotPath = path.Join(".snap", target.backing.name(), path.Base(info.Path))

	return root, snapshotPath, nil
}

// describe follows cephfs/controllerserver.go.
func (cephFSBackend) describe(ctx context.Context, sess *session, created volume) (map[string]string, error) {
	name := created.name()
	if created.backing != nil {
		name = created.backing.volume
	}

	directory, err := sess.output(ctx, "ceph", sess.fsArgs("subvolume getpath", name)...)
	if err != nil {
		return nil, err
	}

	return map[string]string{"subvolumeName": created.name(), "subvolumePath": directory}, nil
}

// expand follows cephfs/core/volume.go.
func (cephFSBackend) expand(ctx context.Context, sess *session, name string, bytes int64) error {
	return sess.runFS(ctx, "subvolume resize", name, strconv.FormatInt(bytes, 10), "--no_shrink")
}

// remove follows cephfs/core/volume.go.
func (cephFSBackend) remove(ctx context.Context, sess *session, name string) error {
	err := sess.runFS(ctx, "subvolume rm", name, "--retain-snapshots")

	return ignoreErrno(syscall.ENOENT, err)
}

// snapshot follows cephfs/core/snapshot.go.
func (cephFSBackend) snapshot(ctx context.Context, sess *session, requested snapshot) error {
	if err := sess.runFS(ctx, "subvolume snapshot create", requested.volume, requested.name()); err != nil {
		return err
	}

	return sess.runFS(ctx, "subvolume snapshot info", requested.volume, requested.name())
}

func (cephFSBackend) removeSnapshot(ctx context.Context, sess *session, created snapshot) error {
	return sess.runFS(ctx, "subvolume snapshot rm", created.volume, created.name(), "--force")
}

// runMetadataCommand follows cephfs/core/metadata.go and snapshot_metadata.go.
// A view uses the metadata of its snapshot.
func runMetadataCommand(ctx context.Context, sess *session, target volume, verb string, args ...string) error {
	subject := "subvolume"
	names := []string{target.name()}
	if target.backing != nil {
		subject = "subvolume snapshot"
		names = []string{target.backing.volume, target.backing.name()}
	}

	return sess.runFS(ctx, subject+" metadata "+verb, append(names, args...)...)
}

// userMetadataKey returns the key under which 3.17's cephfs/core/metadata.go records the Ceph user with which a node
// has mounted a volume.
func userMetadataKey(sess *session, target volume, node string) string {
	return path.Join(".cephfs.csi.ceph.com/userid", sess.handleOf(target.uuid), node)
}

// attach follows 3.17's cephfs/controllerserver.go, which looks for a restriction to a service account.
func (cephFSBackend) attach(ctx context.Context, sess *session, target volume) error {
	return runMetadataCommand(ctx, sess, target, "ls")
}

// detach follows 3.17's cephfs/controllerserver.go.
func (cephFSBackend) detach(ctx context.Context, sess *session, target volume, node string) error {
	err := runMetadataCommand(ctx, sess, target, "rm", userMetadataKey(sess, target, node))

	return ignoreErrno(syscall.ENOENT, err)
}
