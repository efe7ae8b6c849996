package main

import (
	"context"
	"fmt"
	"os/exec"
	"path"

	"github.com/container-storage-interface/spec/lib/go/csi"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

// nodeServer follows 3.17's cephfs/nodeserver.go.
type nodeServer struct {
	csi.UnimplementedNodeServer
	driver
}

func (n nodeServer) NodeStageVolume(
	ctx context.Context, request *csi.NodeStageVolumeRequest,
) (*csi.NodeStageVolumeResponse, error) {
	// cephfs/mounter/volumemounter.go uses the kernel unless the class says otherwise, and never falls back.
	if n.driverType != cephFSType || request.GetVolumeContext()["mounter"] != "fuse" {
		return nil, status.Error(codes.Unimplemented, "the simulator does not use the kernel's Ceph modules")
	}

	sess, found, err := n.openVolume(ctx, request.GetVolumeId(), request.GetSecrets())
	if err != nil {
		return nil, err
	}

	root, snapshotPath, err := mountPathsOf(ctx, sess, found)
	if err != nil {
		return nil, err
	}

	userKey := userMetadataKey(sess, found, n.nodeID)
	if err := runMetadataCommand(ctx, sess, found, "set", userKey, sess.user); err != nil {
		return nil, err
	}

	// This follows cephfs/mounter/fuse.go.
	target := request.GetStagingTargetPath()
	if err := sess.run(ctx, "ceph-fuse", target, "-r", root, "--client_mds_namespace="+sess.fileSystem); err != nil {
		return nil, err
	}

	// For a view, the snapshot's directory is mounted over the subvolume.
	if snapshotPath != "" {
		if err := runOnNode(ctx, "mount", "-o", "bind,ro", path.Join(target, snapshotPath), target); err != nil {
			return nil, err
		}
	}

	return &csi.NodeStageVolumeResponse{}, nil
}

func (nodeServer) NodeUnstageVolume(
	ctx context.Context, request *csi.NodeUnstageVolumeRequest,
) (*csi.NodeUnstageVolumeResponse, error) {
	if err := runOnNode(ctx, "umount", "--all-targets", request.GetStagingTargetPath()); err != nil {
		return nil, err
	}

	return &csi.NodeUnstageVolumeResponse{}, nil
}

func runOnNode(ctx context.Context, program string, args ...string) error {
	if output, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, output)
	}

	return nil
}
