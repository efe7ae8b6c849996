package main

import (
	"context"
	"fmt"
	"syscall"
)

// rbdBackend is the RBD driver.
type rbdBackend struct{}

// intermediateFeatures are those of the images that rbd/clone.go and rbd/controllerserver.go make for
// clones and snapshots. They have no object map.
const intermediateFeatures = "layering,deep-flatten"

// imageSpec returns the name by which rbd finds an image.
func (s *session) imageSpec(name string) string { return s.pool + "/" + s.namespace + "/" + name }

// locate follows util/cephcmds.go.
func (rbdBackend) locate(ctx context.Context, sess *session, parameters map[string]string) error {
	var pools []struct {
		ID   int64  `json:"poolnum"`
		Name string `json:"poolname"`
	}
	if err := sess.runJSON(ctx, &pools, "ceph", "osd", "lspools"); err != nil {
		return err
	}

	for _, pool := range pools {
		matchesClass := pool.Name == parameters["pool"]
		matchesHandle := parameters == nil && pool.ID == sess.locationID

		if matchesClass || matchesHandle {
			sess.locationID = pool.ID
			sess.pool = pool.Name
			sess.namespace = sess.RBD.RadosNamespace

			return nil
		}
	}

	return fmt.Errorf("there is no pool %q, or with the ID %d", parameters["pool"], sess.locationID)
}

// create follows rbd/rbd_util.go.
func (rbdBackend) create(ctx context.Context, sess *session, requested volumeRequest) error {
	size := fmt.Sprintf("--size=%dB", requested.bytes)
	features := "--image-feature=" + requested.parameters["imageFeatures"]

	err := sess.run(ctx, "rbd", "create", size, features, sess.imageSpec(requested.name))

	return ignoreErrno(syscall.EEXIST, err)
}

// cloneSnapshot follows rbd/rbd_util.go, which asks for the format that needs no protected snapshot.
func cloneSnapshot(ctx context.Context, sess *session, parent, child, features string) error {
	err := sess.run(ctx, "rbd", "clone",
		"--rbd-default-clone-format=2", "--image-feature="+features, parent, sess.imageSpec(child))

	return ignoreErrno(syscall.EEXIST, err)
}

// cloneImage follows rbd/snapshot.go. The snapshot is removed at once, so Ceph keeps it in its trash.
func cloneImage(ctx context.Context, sess *session, parent, child, features string) error {
	temporary := sess.imageSpec(parent) + "@" + child

	err := sess.run(ctx, "rbd", "snap", "create", temporary)
	if ignoreErrno(syscall.EEXIST, err) != nil {
		return err
	}

	if err := cloneSnapshot(ctx, sess, temporary, child, features); err != nil {
		return err
	}

	return sess.run(ctx, "rbd", "snap", "rm", temporary)
}

// clone follows rbd/clone.go.
func (rbdBackend) clone(ctx context.Context, sess *session, requested volumeRequest, source string) error {
	intermediate := requested.name + "-temp"
	if err := cloneImage(ctx, sess, source, intermediate, intermediateFeatures); err != nil {
		return err
	}

	return cloneImage(ctx, sess, intermediate, requested.name, requested.parameters["imageFeatures"])
}

// restore follows rbd/controllerserver.go.
func (rbdBackend) restore(ctx context.Context, sess *session, requested volumeRequest, source snapshot) error {
	parent := sess.imageSpec(source.name()) + "@" + source.name()

	return cloneSnapshot(ctx, sess, parent, requested.name, requested.parameters["imageFeatures"])
}

func (rbdBackend) describe(_ context.Context, sess *session, created volume) (map[string]string, error) {
	return map[string]string{
		"imageName":      created.name(),
		"journalPool":    sess.pool,
		"radosNamespace": sess.namespace,
	}, nil
}

func (rbdBackend) expand(ctx context.Context, sess *session, name string, bytes int64) error {
	return sess.run(ctx, "rbd", "resize", fmt.Sprintf("--size=%dB", bytes), sess.imageSpec(name))
}

// remove follows rbd/controllerserver.go, which removes a clone's intermediate image too.
func (rbdBackend) remove(ctx context.Context, sess *session, name string) error {
	if err := discardImage(ctx, sess, name+"-temp"); err != nil {
		return err
	}

	return discardImage(ctx, sess, name)
}

// discardImage follows rbd/rbd_util.go. The manager removes the image from the trash once it has no clones.
func discardImage(ctx context.Context, sess *session, name string) error {
	var info struct{ ID string }
	if err := sess.runJSON(ctx, &info, "rbd", "info", sess.imageSpec(name)); err != nil {
		return ignoreErrno(syscall.ENOENT, err)
	}

	if err := sess.run(ctx, "rbd", "trash", "mv", sess.imageSpec(name)); err != nil {
		return err
	}

	return sess.run(ctx, "ceph", "rbd", "task", "add", "trash", "remove", sess.imageSpec(info.ID))
}

// snapshot follows rbd/controllerserver.go: a snapshot is a clone, with one snapshot of its own.
func (rbdBackend) snapshot(ctx context.Context, sess *session, requested snapshot) error {
	if err := cloneImage(ctx, sess, requested.volume, requested.name(), intermediateFeatures); err != nil {
		return err
	}

	return sess.run(ctx, "rbd", "snap", "create", sess.imageSpec(requested.name())+"@"+requested.name())
}

func (rbdBackend) removeSnapshot(ctx context.Context, sess *session, created snapshot) error {
	if err := sess.run(ctx, "rbd", "snap", "rm", sess.imageSpec(created.name())+"@"+created.name()); err != nil {
		return err
	}

	return discardImage(ctx, sess, created.name())
}

// attach reads the metadata in which 3.17 keeps a volume's restriction to a service account.
func (rbdBackend) attach(ctx context.Context, sess *session, target volume) error {
	return sess.run(ctx, "rbd", "image-meta", "list", sess.imageSpec(target.name()))
}

// detach has nothing to undo, since no image is ever staged here.
func (rbdBackend) detach(context.Context, *session, volume, string) error { return nil }
