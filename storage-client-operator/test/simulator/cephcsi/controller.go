package main

import (
	"context"
	"maps"
	"strings"

	"github.com/container-storage-interface/spec/lib/go/csi"
)

// order is a volume to be made.
type order struct {
	name       string
	bytes      int64
	parameters map[string]string
}

// backend is what differs between the two drivers.
type backend interface {
	// locate fills in the session's location: by a class's parameters, or without them by its locationID.
	locate(ctx context.Context, s *session, parameters map[string]string) error
	create(ctx context.Context, s *session, wanted order) error
	clone(ctx context.Context, s *session, wanted order, source string) error
	restore(ctx context.Context, s *session, wanted order, source snapshot) error
	// describe returns what the driver adds to a volume's attributes.
	describe(ctx context.Context, s *session, made volume) (map[string]string, error)
	expand(ctx context.Context, s *session, name string, bytes int64) error
	remove(ctx context.Context, s *session, name string) error
	snapshot(ctx context.Context, s *session, wanted snapshot) error
	removeSnapshot(ctx context.Context, s *session, made snapshot) error
	attach(ctx context.Context, s *session, target volume) error
	detach(ctx context.Context, s *session, target volume, node string) error
}

// controllerServer follows rbd/controllerserver.go and cephfs/controllerserver.go.
type controllerServer struct {
	csi.UnimplementedControllerServer
	driver
}

func (c controllerServer) CreateVolume(
	ctx context.Context, request *csi.CreateVolumeRequest,
) (*csi.CreateVolumeResponse, error) {
	parameters := request.GetParameters()
	s, err := c.login(parameters["clusterID"], request.GetSecrets())
	if err != nil {
		return nil, err
	}

	if err := c.backend.locate(ctx, s, parameters); err != nil {
		return nil, err
	}

	made, err := c.provision(ctx, s, request)
	if err != nil {
		return nil, err
	}

	attributes, err := c.backend.describe(ctx, s, made)
	if err != nil {
		return nil, err
	}

	maps.Copy(attributes, parameters)

	return &csi.CreateVolumeResponse{Volume: &csi.Volume{
		VolumeId:      s.handleOf(made.uuid),
		CapacityBytes: request.GetCapacityRange().GetRequiredBytes(),
		VolumeContext: attributes,
		ContentSource: request.GetVolumeContentSource(),
	}}, nil
}

func (c controllerServer) provision(ctx context.Context, s *session, request *csi.CreateVolumeRequest) (volume, error) {
	made := volume{uuid: uuidFor(request.GetName())}
	wanted := order{
		name:       made.name(),
		bytes:      request.GetCapacityRange().GetRequiredBytes(),
		parameters: request.GetParameters(),
	}

	snapshotHandle := request.GetVolumeContentSource().GetSnapshot().GetSnapshotId()
	volumeHandle := request.GetVolumeContentSource().GetVolume().GetVolumeId()

	// cephfs/store/volumeoptions.go makes a read-only restore a view of its snapshot.
	readOnly := request.GetVolumeCapabilities()[0].GetAccessMode().GetMode() ==
		csi.VolumeCapability_AccessMode_MULTI_NODE_READER_ONLY
	isView := c.kind == "cephfs" && snapshotHandle != "" && readOnly

	attributes := map[string]string{imageKey: made.name()}
	if isView {
		attributes[backingSnapshotKey] = snapshotHandle
	}

	if err := volumeJournal.reserve(ctx, s, request.GetName(), attributes); err != nil {
		return made, err
	}

	if volumeHandle != "" {
		source, err := parseHandle(volumeHandle)
		if err != nil {
			return made, err
		}

		return made, c.backend.clone(ctx, s, wanted, volumeName(source.uuid))
	}

	if snapshotHandle == "" {
		return made, c.backend.create(ctx, s, wanted)
	}

	source, err := s.findSnapshot(ctx, snapshotHandle)
	if err != nil {
		return made, err
	}

	if !isView {
		return made, c.backend.restore(ctx, s, wanted, source)
	}

	made.backing = &source
	_, err = s.rados(ctx, "setomapval", trackerOf(snapshotHandle), s.handleOf(made.uuid), "1")

	return made, err
}

// open logs in, and finds a volume by its handle.
func (d driver) open(ctx context.Context, handle string, secret map[string]string) (*session, volume, error) {
	s, uuid, err := d.resume(ctx, handle, secret)
	if err != nil {
		return nil, volume{}, err
	}

	found, err := s.findVolume(ctx, uuid)

	return s, found, err
}

func (c controllerServer) DeleteVolume(
	ctx context.Context, request *csi.DeleteVolumeRequest,
) (*csi.DeleteVolumeResponse, error) {
	s, found, err := c.open(ctx, request.GetVolumeId(), request.GetSecrets())
	if isGone(err) {
		return &csi.DeleteVolumeResponse{}, nil
	}

	if err != nil {
		return nil, err
	}

	if found.backing != nil {
		_, err = s.rados(ctx, "rm", trackerOf(s.handleOf(found.backing.uuid)))
	} else {
		err = c.backend.remove(ctx, s, found.name())
	}

	if err != nil {
		return nil, err
	}

	return &csi.DeleteVolumeResponse{}, volumeJournal.release(ctx, s, found.uuid)
}

// isGone is true of a volume that the journal no longer has. The program rados only says so in words.
func isGone(err error) bool {
	return err != nil && strings.Contains(err.Error(), "(2) No such file or directory")
}

func (c controllerServer) ControllerExpandVolume(
	ctx context.Context, request *csi.ControllerExpandVolumeRequest,
) (*csi.ControllerExpandVolumeResponse, error) {
	s, found, err := c.open(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	bytes := request.GetCapacityRange().GetRequiredBytes()
	response := &csi.ControllerExpandVolumeResponse{CapacityBytes: bytes, NodeExpansionRequired: c.kind == "rbd"}

	return response, c.backend.expand(ctx, s, found.name(), bytes)
}

func (c controllerServer) CreateSnapshot(
	ctx context.Context, request *csi.CreateSnapshotRequest,
) (*csi.CreateSnapshotResponse, error) {
	s, source, err := c.open(ctx, request.GetSourceVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	wanted := snapshot{uuid: uuidFor(request.GetName()), volume: source.name()}
	attributes := map[string]string{imageKey: wanted.name(), sourceKey: wanted.volume}
	if err := snapshotJournal.reserve(ctx, s, request.GetName(), attributes); err != nil {
		return nil, err
	}

	made := &csi.Snapshot{
		SnapshotId:     s.handleOf(wanted.uuid),
		SourceVolumeId: request.GetSourceVolumeId(),
		ReadyToUse:     true,
	}

	return &csi.CreateSnapshotResponse{Snapshot: made}, c.backend.snapshot(ctx, s, wanted)
}

func (c controllerServer) DeleteSnapshot(
	ctx context.Context, request *csi.DeleteSnapshotRequest,
) (*csi.DeleteSnapshotResponse, error) {
	s, _, err := c.resume(ctx, request.GetSnapshotId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	found, err := s.findSnapshot(ctx, request.GetSnapshotId())
	if err != nil {
		return nil, err
	}

	if err := c.backend.removeSnapshot(ctx, s, found); err != nil {
		return nil, err
	}

	return &csi.DeleteSnapshotResponse{}, snapshotJournal.release(ctx, s, found.uuid)
}

func (c controllerServer) ControllerPublishVolume(
	ctx context.Context, request *csi.ControllerPublishVolumeRequest,
) (*csi.ControllerPublishVolumeResponse, error) {
	s, found, err := c.open(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	return &csi.ControllerPublishVolumeResponse{}, c.backend.attach(ctx, s, found)
}

func (c controllerServer) ControllerUnpublishVolume(
	ctx context.Context, request *csi.ControllerUnpublishVolumeRequest,
) (*csi.ControllerUnpublishVolumeResponse, error) {
	s, found, err := c.open(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	return &csi.ControllerUnpublishVolumeResponse{}, c.backend.detach(ctx, s, found, request.GetNodeId())
}
