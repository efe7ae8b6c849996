package supervisor

import (
	"fmt"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// configFiles holds the content of the two files of the member's ConfigMap.
type configFiles struct {
	etcd  []byte
	agent []byte
}

func (f configFiles) checksum() string {
	return member.Checksum(f.etcd, f.agent)
}

func readConfigFiles(dir string) (configFiles, error) {
	etcd, err := os.ReadFile(filepath.Join(dir, member.EtcdConfigFile))
	if err != nil {
		return configFiles{}, err
	}

	agent, err := os.ReadFile(filepath.Join(dir, member.AgentConfigFile))
	if err != nil {
		return configFiles{}, err
	}

	return configFiles{etcd: etcd, agent: agent}, nil
}

// loadSettings reads the pod's copy of the configuration, which Install has made.
func loadSettings(options Options) (localetcd.Settings, error) {
	files, err := readConfigFiles(options.RunDir)
	if err != nil {
		return localetcd.Settings{}, fmt.Errorf("%w; `etcd-agent install` must run first", err)
	}

	// Unknown fields are accepted, because a newer operator may have written them.
	var config member.Config
	if err := yaml.Unmarshal(files.agent, &config); err != nil {
		return localetcd.Settings{}, fmt.Errorf("%s: %w", filepath.Join(options.RunDir, member.AgentConfigFile), err)
	}

	hasPorts := config.Client.Port > 0 && config.Peer.Port > 0 && config.ReportPort > 0
	if config.Domain == "" || !hasPorts {
		return localetcd.Settings{}, fmt.Errorf(
			"%s must set domain, client.port, peer.port and reportPort", member.AgentConfigFile)
	}

	shared, err := localetcd.ParseShared(files.etcd)
	if err != nil {
		return localetcd.Settings{}, fmt.Errorf("%s: %w", filepath.Join(options.RunDir, member.EtcdConfigFile), err)
	}

	return localetcd.Settings{
		Config:        config,
		Shared:        shared,
		Pod:           options.PodName,
		DataDir:       volume.Volume(options.VolumeDir).DataDir(),
		ListenAddress: options.ListenAddress,
	}, nil
}
