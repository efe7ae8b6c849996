package engine

import (
	"fmt"
	"path"
	"strings"
)

// metadata is what an FE keeps on its volume. All FEs of a cluster read one catalog, so none is ever behind.
type metadata struct {
	cluster *catalog
	// self is the FE's own entry in the cluster's list. It stays here after the cluster has dropped the FE.
	self *frontend
}

// roleFile returns the contents of the FE's image/ROLE.
// Source: Storage.java.
func (m *metadata) roleFile() string {
	return fmt.Sprintf("role=%s\nname=%s\n", m.self.role(), m.self.name)
}

// disk is a backend's storage for tablets, on however many volumes.
type disk struct {
	// clusterID is that of the first cluster whose heartbeat the backend has answered.
	clusterID string
	erased    bool
}

// VolumeOf returns the volume that a directory is on, and the directory's path within that volume. For a directory
// that is on no volume, it returns the container's ID.
func (c Container) VolumeOf(dir string) (volume, within string) {
	cleaned := path.Clean(dir)

	for mountPath := cleaned; len(mountPath) > 1; mountPath = path.Dir(mountPath) {
		if mounted, found := c.Volumes[mountPath]; found {
			return mounted, strings.TrimPrefix(cleaned, mountPath)
		}
	}

	return c.ID, dir
}

// storageKey identifies directories by their volumes. So the next pod with the same claims has the same key, and
// finds the same data.
func (c Container) storageKey(dirs ...string) string {
	var key strings.Builder

	for _, dir := range dirs {
		volume, within := c.VolumeOf(dir)
		key.WriteString(volumeTag(volume) + within)
	}

	return key.String()
}

// dataKey is the storageKey of an FE's metadata, or of a backend's disk.
func (c Container) dataKey() string {
	return c.storageKey(c.DataDirs()...)
}

// volumeTag is how a volume appears in a storageKey.
func volumeTag(volume string) string {
	return "<" + volume + ">"
}

// RoleFile returns what a container would find in DIR/image/ROLE, or nil if there is no such file.
func (s *Sim) RoleFile(container Container, dir string) *string {
	s.mu.Lock()
	defer s.mu.Unlock()

	found := s.metadata[container.storageKey(dir)]
	if found == nil {
		return nil
	}

	content := found.roleFile()

	return &content
}

// SetAside removes the metadata from a container's directory, as the guard does.
func (s *Sim) SetAside(container Container, dir string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	delete(s.metadata, container.storageKey(dir))
}

// Erase destroys the data on a volume.
func (s *Sim) Erase(volume string) {
	s.mu.Lock()
	defer s.mu.Unlock()

	s.erase(volume)
}

func (s *Sim) erase(volume string) {
	tag := volumeTag(volume)

	for key := range s.metadata {
		if strings.Contains(key, tag) {
			delete(s.metadata, key)
		}
	}

	// Replicas and backends still point to the old disks and logs, so those are also marked or emptied.
	for key, disk := range s.disks {
		if strings.Contains(key, tag) {
			disk.erased = true
			delete(s.disks, key)
		}
	}

	for key, log := range s.commitLogs {
		if strings.Contains(key, tag) {
			log.entries = nil
			delete(s.commitLogs, key)
		}
	}
}
