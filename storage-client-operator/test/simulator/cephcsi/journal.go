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

var handleForm = regexp.MustCompile(`^0001-[0-9a-f]{4}-(.+)-([0-9a-f]{16})-([0-9a-f-]{36})$`)

func parseHandle(text string) (handle, error) {
	parts := handleForm.FindStringSubmatch(text)
	if parts == nil {
		return handle{}, fmt.Errorf("%q is no handle", text)
	}

	locationID, err := strconv.ParseInt(parts[2], 16, 64)

	return handle{clusterID: parts[1], locationID: locationID, uuid: parts[3]}, err
}

func (s *session) handleOf(uuid string) string {
	return fmt.Sprintf("0001-%04x-%s-%016x-%s", len(s.ClusterID), s.ClusterID, s.locationID, uuid)
}

func volumeName(uuid string) string   { return "csi-vol-" + uuid }
func snapshotName(uuid string) string { return "csi-snap-" + uuid }

// journal follows journal/voljournal.go. One object leads from the name of each request to a UUID, and
// each UUID has an object with its attributes.
type journal struct{ directory, prefix, requestKey string }

var (
	volumeJournal   = journal{directory: "csi.volumes.default", prefix: "csi.volume.", requestKey: "csi.volname"}
	snapshotJournal = journal{directory: "csi.snaps.default", prefix: "csi.snap.", requestKey: "csi.snapname"}
)

// Attributes in the journal.
const (
	imageKey           = "csi.imagename"
	sourceKey          = "csi.source"
	backingSnapshotKey = "csi.volume.backingsnapshotid"
)

// uuidFor derives from the request what the real driver picks at random and looks up on a retry.
func uuidFor(request string) string {
	sum := sha256.Sum256([]byte(request))
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

func (s *session) rados(ctx context.Context, args ...string) (string, error) {
	return s.output(ctx, "rados", append([]string{"--pool", s.pool, "--namespace", s.namespace}, args...)...)
}

func (j journal) reserve(ctx context.Context, s *session, request string, attributes map[string]string) error {
	uuid := uuidFor(request)
	if _, err := s.rados(ctx, "setomapval", j.directory, j.prefix+request, uuid); err != nil {
		return err
	}

	attributes[j.requestKey] = request
	for key, value := range attributes {
		if _, err := s.rados(ctx, "setomapval", j.prefix+uuid, key, value); err != nil {
			return err
		}
	}

	return nil
}

func (j journal) attribute(ctx context.Context, s *session, uuid, key string) (string, error) {
	file, err := os.CreateTemp("", "attribute")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()

	if _, err := s.rados(ctx, "getomapval", j.prefix+uuid, key, file.Name()); err != nil {
		return "", err
	}

	value, err := os.ReadFile(file.Name())

	return string(value), err
}

func (j journal) release(ctx context.Context, s *session, uuid string) error {
	request, err := j.attribute(ctx, s, uuid, j.requestKey)
	if err != nil {
		return err
	}

	if _, err := s.rados(ctx, "rm", j.prefix+uuid); err != nil {
		return err
	}

	_, err = s.rados(ctx, "rmomapkey", j.directory, j.prefix+request)

	return err
}

// snapshot is one of a volume.
type snapshot struct{ uuid, volume string }

func (s *session) findSnapshot(ctx context.Context, snapshotHandle string) (snapshot, error) {
	parsed, err := parseHandle(snapshotHandle)
	if err != nil {
		return snapshot{}, err
	}

	volume, err := snapshotJournal.attribute(ctx, s, parsed.uuid, sourceKey)

	return snapshot{uuid: parsed.uuid, volume: volume}, err
}

func (s snapshot) name() string { return snapshotName(s.uuid) }

// volume is an image or a subvolume, or else a read-only view of a snapshot, which has no storage of its own.
type volume struct {
	uuid    string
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

	return volume{uuid: uuid, backing: &backing}, err
}

// trackerOf names the object with which cephfs/store/backingsnapshot.go counts a snapshot's views.
func trackerOf(snapshotHandle string) string { return "rt-backingsnapshot-" + snapshotHandle }
