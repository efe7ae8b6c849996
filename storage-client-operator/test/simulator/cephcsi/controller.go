package main

import (
	"context"
	"maps"
	"strings"

	"github.com/container-storage-interface/spec/lib/go/csi"
)

// controllerServer follows rbd/controllerserver.go and cephfs/controllerserver.go.
type controllerServer struct {
	csi.UnimplementedControllerServer
	driver
}

func (c controllerServer) CreateVolume(
	ctx context.Context, request *csi.CreateVolumeRequest,
) (*csi.CreateVolumeResponse, error) {
	parameters := request.GetParameters()

	sess, err := c.login(parameters["clusterID"], request.GetSecrets())
	if err != nil {
		return nil, err
	}

	if err := c.backend.locate(ctx, sess, parameters); err != nil {
		return nil, err
	}

	provision := c.provisionVolume
	if c.asksForView(request) {
		provision = provisionView
	}

	created, err := provision(ctx, sess, request)
	if err != nil {
		return nil, err
	}

	attributes, err := c.backend.describe(ctx, sess, created)
	if err != nil {
		return nil, err
	}

	maps.Copy(attributes, parameters)

	return &csi.CreateVolumeResponse{Volume: &csi.Volume{
		VolumeId:      sess.handleOf(created.uuid),
		CapacityBytes: request.GetCapacityRange().GetRequiredBytes(),
		VolumeContext: attributes,
		ContentSource: request.GetVolumeContentSource(),
	}}, nil
}

// asksForView follows cephfs/store/volumeoptions.go, which makes a read-only restore a view of its snapshot.
func (c controllerServer) asksForView(request *csi.CreateVolumeRequest) bool {
	mode := request.GetVolumeCapabilities()[0].GetAccessMode().GetMode()
	isReadOnly := mode == csi.VolumeCapability_AccessMode_MULTI_NODE_READER_ONLY
	isRestore := sourceSnapshotHandle(request) != ""

	return c.driverType == cephFSType && isRestore && isReadOnly
}

func sourceSnapshotHandle(request *csi.CreateVolumeRequest) string {
	return request.GetVolumeContentSource().GetSnapshot().GetSnapshotId()
}

// provisionVolume creates a volume with storage of its own.
func (c controllerServer) provisionVolume(
	ctx context.Context, sess *session, request *csi.CreateVolumeRequest,
) (volume, error) {
	created := volume{uuid: uuidFor(request.GetName())}

	attributes := map[string]string{imageKey: created.name()}
	if err := volumeJournal.reserve(ctx, sess, request.GetName(), attributes); err != nil {
		return volume{}, err
	}

	if err := c.createStorage(ctx, sess, created.name(), request); err != nil {
		return volume{}, err
	}

	return created, nil
}

// createStorage creates an image or a subvolume: as a clone, from a snapshot, or empty.
func (c controllerServer) createStorage(
	ctx context.Context, sess *session, name string, request *csi.CreateVolumeRequest,
) error {
	requested := volumeRequest{
		name:       name,
		bytes:      request.GetCapacityRange().GetRequiredBytes(),
		parameters: request.GetParameters(),
	}

	if volumeHandle := request.GetVolumeContentSource().GetVolume().GetVolumeId(); volumeHandle != "" {
		source, err := parseHandle(volumeHandle)
		if err != nil {
			return err
		}

		return c.backend.clone(ctx, sess, requested, volumeName(source.uuid))
	}

	if snapshotHandle := sourceSnapshotHandle(request); snapshotHandle != "" {
		source, err := sess.findSnapshot(ctx, snapshotHandle)
		if err != nil {
			return err
		}

		return c.backend.restore(ctx, sess, requested, source)
	}

	return c.backend.create(ctx, sess, requested)
}

// provisionView creates a view of a snapshot. It exists only in the journal, and in the snapshot's tracker.
func provisionView(ctx context.Context, sess *session, request *csi.CreateVolumeRequest) (volume, error) {
	view := volume{uuid: uuidFor(request.GetName())}
	snapshotHandle := sourceSnapshotHandle(request)

	attributes := map[string]string{imageKey: view.name(), backingSnapshotKey: snapshotHandle}
	if err := volumeJournal.reserve(ctx, sess, request.GetName(), attributes); err != nil {
		return volume{}, err
	}

	backing, err := sess.findSnapshot(ctx, snapshotHandle)
	if err != nil {
		return volume{}, err
	}

	view.backing = &backing

	tracker := trackerObjectOf(snapshotHandle)
	if _, err := sess.rados(ctx, "setomapval", tracker, sess.handleOf(view.uuid), "1"); err != nil {
		return volume{}, err
	}

	return view, nil
}

func (c controllerServer) DeleteVolume(
	ctx context.Context, request *csi.DeleteVolumeRequest,
) (*csi.DeleteVolumeResponse, error) {
	sess, target, err := c.openVolume(ctx, request.GetVolumeId(), request.GetSecrets())
	if isNotInJournal(err) {
		return &csi.DeleteVolumeResponse{}, nil
	}
	if err != nil {
		return nil, err
	}

	if err := c.removeStorage(ctx, sess, target); err != nil {
		return nil, err
	}

	if err := volumeJournal.release(ctx, sess, target.uuid); err != nil {
		return nil, err
	}

	return &csi.DeleteVolumeResponse{}, nil
}

// isNotInJournal reports whether an error is that for a volume which the journal does not have. The program rados
// says so only in its message, and not in its exit code.
func isNotInJournal(err error) bool {
	return err != nil && strings.Contains(err.Error(), "(2) No such file or directory")
}

func (c controllerServer) removeStorage(ctx context.Context, sess *session, target volume) error {
	if target.backing == nil {
		return c.backend.remove(ctx, sess, target.name())
	}

	tracker := trackerObjectOf(sess.handleOf(target.backing.uuid))
	_, err := sess.rados(ctx, "rm", tracker)

	return err
}

func (c controllerServer) ControllerExpandVolume(
	ctx context.Context, request *csi.ControllerExpandVolumeRequest,
) (*csi.ControllerExpandVolumeResponse, error) {
	sess, target, err := c.openVolume(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	size := request.GetCapacityRange().GetRequiredBytes()
	if err := c.backend.expand(ctx, sess, target.name(), size); err != nil {
		return nil, err
	}

	return &csi.ControllerExpandVolumeResponse{CapacityBytes: size, NodeExpansionRequired: c.driverType == rbdType}, nil
}

func (c controllerServer) CreateSnapshot(
	ctx context.Context, request *csi.CreateSnapshotRequest,
) (*csi.CreateSnapshotResponse, error) {
	sess, source, err := c.openVolume(ctx, request.GetSourceVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	requested := snapshot{uuid: uuidFor(request.GetName()), volume: source.name()}

	attributes := map[string]string{imageKey: requested.name(), sourceKey: requested.volume}
	if err := snapshotJournal.reserve(ctx, sess, request.GetName(), attributes); err != nil {
		return nil, err
	}

	if err := c.backend.snapshot(ctx, sess, requested); err != nil {
		return nil, err
	}

	return &csi.CreateSnapshotResponse{Snapshot: &csi.Snapshot{
		SnapshotId:     sess.handleOf(requested.uuid),
		SourceVolumeId: request.GetSourceVolumeId(),
		ReadyToUse:     true,
	}}, nil
}

func (c controllerServer) DeleteSnapshot(
	ctx context.Context, request *csi.DeleteSnapshotRequest,
) (*csi.DeleteSnapshotResponse, error) {
	sess, _, err := c.loginByHandle(ctx, request.GetSnapshotId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	target, err := sess.findSnapshot(ctx, request.GetSnapshotId())
	if err != nil {
		return nil, err
	}

	if err := c.backend.removeSnapshot(ctx, sess, target); err != nil {
		return nil, err
	}

	if err := snapshotJournal.release(ctx, sess, target.uuid); err != nil {
		return nil, err
	}

	return &csi.DeleteSnapshotResponse{}, nil
}

func (c controllerServer) ControllerPublishVolume(
	ctx context.Context, request *csi.ControllerPublishVolumeRequest,
) (*csi.ControllerPublishVolumeResponse, error) {
	sess, target, err := c.openVolume(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	if err := c.backend.attach(ctx, sess, target); err != nil {
		return nil, err
	}

	return &csi.ControllerPublishVolumeResponse{}, nil
}

func (c controllerServer) ControllerUnpublishVolume(
	ctx context.Context, request *csi.ControllerUnpublishVolumeRequest,
) (*csi.ControllerUnpublishVolumeResponse, error) {
	sess, target, err := c.openVolume(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	if err := c.backend.detach(ctx, sess, target, request.GetNodeId()); err != nil {
		return nil, err
	}

	return &csi.ControllerUnpublishVolumeResponse{}, nil
}
