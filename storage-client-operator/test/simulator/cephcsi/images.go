package main

import (
	"context"
	"fmt"
	"syscall"
)

// images is the RBD driver.
type images struct{}

// intermediateFeatures are those of the images that rbd/clone.go and rbd/controllerserver.go make for
// clones and snapshots. They have no object map.
const intermediateFeatures = "layering,deep-flatten"

func (s *session) image(name string) string { return s.pool + "/" + s.namespace + "/" + name }

// locate follows util/cephcmds.go.
func (images) locate(ctx context.Context, s *session, parameters map[string]string) error {
	var pools []struct {
		ID   int64  `json:"poolnum"`
		Name string `json:"poolname"`
	}
	if err := s.query(ctx, &pools, "ceph", "osd", "lspools"); err != nil {
		return err
	}

	for _, pool := range pools {
		if pool.Name == parameters["pool"] || pool.ID == s.locationID && parameters == nil {
			s.locationID = pool.ID
			s.pool = pool.Name
			s.namespace = s.RBD.RadosNamespace

			return nil
		}
	}

	return fmt.Errorf("there is no pool %q, or with the ID %d", parameters["pool"], s.locationID)
}

// create follows rbd/rbd_util.go.
func (images) create(ctx context.Context, s *session, wanted order) error {
	size := fmt.Sprintf("--size=%dB", wanted.bytes)
	features := "--image-feature=" + wanted.parameters["imageFeatures"]

	return ignoring(syscall.EEXIST, s.run(ctx, "rbd", "create", size, features, s.image(wanted.name)))
}

// cloneSnapshot follows rbd/rbd_util.go, which asks for the format that needs no protected snapshot.
func cloneSnapshot(ctx context.Context, s *session, parent, child, features string) error {
	err := s.run(ctx, "rbd", "clone", "--rbd-default-clone-format=2", "--image-feature="+features, parent, s.image(child))

	return ignoring(syscall.EEXIST, err)
}

// cloneImage follows rbd/snapshot.go. The snapshot is removed at once, so Ceph keeps it in its trash.
func cloneImage(ctx context.Context, s *session, parent, child, features string) error {
	through := s.image(parent) + "@" + child
	if err := ignoring(syscall.EEXIST, s.run(ctx, "rbd", "snap", "create", through)); err != nil {
		return err
	}

	if err := cloneSnapshot(ctx, s, through, child, features); err != nil {
		return err
	}

	return s.run(ctx, "rbd", "snap", "rm", through)
}

// clone follows rbd/clone.go.
func (images) clone(ctx context.Context, s *session, wanted order, source string) error {
	intermediate := wanted.name + "-temp"
	if err := cloneImage(ctx, s, source, intermediate, intermediateFeatures); err != nil {
		return err
	}

	return cloneImage(ctx, s, intermediate, wanted.name, wanted.parameters["imageFeatures"])
}

// restore follows rbd/controllerserver.go.
func (images) restore(ctx context.Context, s *session, wanted order, source snapshot) error {
	parent := s.image(source.name()) + "@" + source.name()

	return cloneSnapshot(ctx, s, parent, wanted.name, wanted.parameters["imageFeatures"])
}

func (images) describe(_ context.Context, s *session, made volume) (map[string]string, error) {
	return map[string]string{"imageName": made.name(), "journalPool": s.pool, "radosNamespace": s.namespace}, nil
}

func (images) expand(ctx context.Context, s *session, name string, bytes int64) error {
	return s.run(ctx, "rbd", "resize", fmt.Sprintf("--size=%dB", bytes), s.image(name))
}

// remove follows rbd/controllerserver.go, which removes a clone's intermediate too.
func (images) remove(ctx context.Context, s *session, name string) error {
	if err := discardImage(ctx, s, name+"-temp"); err != nil {
		return err
	}

	return discardImage(ctx, s, name)
}

// discardImage follows rbd/rbd_util.go. The manager removes the image from the trash once it has no clones.
func discardImage(ctx context.Context, s *session, name string) error {
	var info struct{ ID string }
	if err := s.query(ctx, &info, "rbd", "info", s.image(name)); err != nil {
		return ignoring(syscall.ENOENT, err)
	}

	if err := s.run(ctx, "rbd", "trash", "mv", s.image(name)); err != nil {
		return err
	}

	return s.run(ctx, "ceph", "rbd", "task", "add", "trash", "remove", s.image(info.ID))
}

// snapshot follows rbd/controllerserver.go: a snapshot is a clone, with one snapshot of its own.
func (images) snapshot(ctx context.Context, s *session, wanted snapshot) error {
	if err := cloneImage(ctx, s, wanted.volume, wanted.name(), intermediateFeatures); err != nil {
		return err
	}

	return s.run(ctx, "rbd", "snap", "create", s.image(wanted.name())+"@"+wanted.name())
}

func (images) removeSnapshot(ctx context.Context, s *session, made snapshot) error {
	if err := s.run(ctx, "rbd", "snap", "rm", s.image(made.name())+"@"+made.name()); err != nil {
		return err
	}

	return discardImage(ctx, s, made.name())
}

// attach reads the metadata in which 3.17 keeps a volume's restriction to a service account.
func (images) attach(ctx context.Context, s *session, target volume) error {
	return s.run(ctx, "rbd", "image-meta", "list", s.image(target.name()))
}

// detach has nothing to undo, since no image is ever staged here.
func (images) detach(context.Context, *session, volume, string) error { return nil }
