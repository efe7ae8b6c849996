package main

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// handle is the ID of a volume or a snapshot, in the form of util/volid.go.
type handle struct {
	clusterID  string
	locationID int64
	uuid       string
}

// handlePattern matches VERSION-LENGTH-CLUSTERID-LOCATIONID-UUID.
var handlePattern = regexp.MustCompile(`^0001-[0-9a-f]{4}-(.+)-([0-9a-f]{16})-([0-9a-f-]{36})$`)

func parseHandle(text string) (handle, error) {
	parts := handlePattern.FindStringSubmatch(text)
	if parts == nil {
		return handle{}, fmt.Errorf("%q is not a handle", text)
	}

	locationID, err := strconv.ParseInt(parts[2], 16, 64)
	if err != nil {
		return handle{}, err
	}

	return handle{clusterID: parts[1], locationID: locationID, uuid: parts[3]}, nil
}

func (s *session) handleOf(uuid string) string {
	return fmt.Sprintf("0001-%04x-%s-%016x-%s", len(s.ClusterID), s.ClusterID, s.locationID, uuid)
}

func volumeName(uuid string) string   { return "csi-vol-" + uuid }
func snapshotName(uuid string) string { return "csi-snap-" + uuid }

// journal follows journal/voljournal.go. One object leads from the name of each request to a UUID, and
// each UUID has an object with its attributes.
type journal struct {
	directoryObject string
	// prefix begins the directory's keys, and the names of the UUIDs' objects.
	prefix string
	// requestKey is the attribute with the name of the request.
	requestKey string
}

var (
	volumeJournal   = journal{directoryObject: "csi.volumes.default", prefix: "csi.volume.", requestKey: "csi.volname"}
	snapshotJournal = journal{directoryObject: "csi.snaps.default", prefix: "csi.snap.", requestKey: "csi.snapname"}
)

// Attributes in the journal.
const (
	imageKey           = "csi.imagename"
	sourceKey          = "csi.source"
	backingSnapshotKey = "csi.volume.backingsnapshotid"
)

// uuidFor derives a UUID from a request's name. The real driver picks one at random, and looks it up on a retry.
func uuidFor(request string) string {
	sum := sha256.Sum256([]byte(request))

	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (s *session) rados(ctx context.Context, args ...string) (string, error) {
	args = append([]string{"--pool", s.pool, "--namespace", s.namespace}, args...)

	return s.output(ctx, "rados", args...)
}

// reserve enters a volume or a snapshot in the journal.
func (j journal) reserve(ctx context.Context, sess *session, request string, attributes map[string]string) error {
	uuid := uuidFor(request)
	if _, err := sess.rados(ctx, "setomapval", j.directoryObject, j.prefix+request, uuid); err != nil {
		return err
	}

	attributes[j.requestKey] = request
	for key, value := range attributes {
		if _, err := sess.rados(ctx, "setomapval", j.prefix+uuid, key, value); err != nil {
			return err
		}
	}

	return nil
}

// attribute reads one value through a file, because rados prints it only as a hex dump.
func (j journal) attribute(ctx context.Context, sess *session, uuid, key string) (string, error) {
	file, err := os.CreateTemp("", "attribute")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()

	if _, err := sess.rados(ctx, "getomapval", j.prefix+uuid, key, file.Name()); err != nil {
		return "", err
	}

	value, err := os.ReadFile(file.Name())

	return string(value), err
}

// release removes a volume or a snapshot from the journal.
func (j journal) release(ctx context.Context, sess *session, uuid string) error {
	request, err := j.attribute(ctx, sess, uuid, j.requestKey)
	if err != nil {
		return err
	}

	if _, err := sess.rados(ctx, "rm", j.prefix+uuid); err != nil {
		return err
	}

	_, err = sess.rados(ctx, "rmomapkey", j.directoryObject, j.prefix+request)

	return err
}

// snapshot is a snapshot of a volume.
type snapshot struct {
	uuid string
	// volume is the name of the image or subvolume that it was taken from.
	volume string
}

func (s *session) findSnapshot(ctx context.Context, snapshotHandle string) (snapshot, error) {
	parsed, err := parseHandle(snapshotHandle)
	if err != nil {
		return snapshot{}, err
	}

	volume, err := snapshotJournal.attribute(ctx, s, parsed.uuid, sourceKey)
	if err != nil {
		return snapshot{}, err
	}

	return snapshot{uuid: parsed.uuid, volume: volume}, nil
}

func (s snapshot) name() string { return snapshotName(s.uuid) }

// volume is an image or a subvolume, or else a read-only view of a snapshot, which has no storage of its own.
type volume struct {
	uuid string
	// backing is set only for a view.
	backing *snapshot
}

func (v volume) name() string { return volumeName(v.uuid) }

func (s *session) findVolume(ctx context.Context, uuid string) (volume, error) {
	keys, err := s.rados(ctx, "listomapkeys", volumeJournal.prefix+uuid)
	if err != nil {
		return volume{}, err
	}

	if !slices.Contains(strings.Fields(keys), backingSnapshotKey) {
		return volume{uuid: uuid}, nil
	}

	snapshotHandle, err := volumeJournal.attribute(ctx, s, uuid, backingSnapshotKey)
	if err != nil {
		return volume{}, err
	}

	backing, err := s.findSnapshot(ctx, snapshotHandle)
	if err != nil {
		return volume{}, err
	}

	return volume{uuid: uuid, backing: &backing}, nil
}

// trackerObjectOf names the object with which cephfs/store/backingsnapshot.go counts a snapshot's views.
func trackerObjectOf(snapshotHandle string) string { return "rt-backingsnapshot-" + snapshotHandle }
