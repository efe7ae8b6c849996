package supervisor

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/durable"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// ProgramFile is the name of the agent's copy in the run directory.
const ProgramFile = "etcd-agent"

// InstallOptions say what Install copies, and where to.
type InstallOptions struct {
	// Checksum is the member.Checksum of the configuration that the pod was created for.
	Checksum string
	// In a pod, ConfigDir and RunDir are member.ConfigMount and member.RunMount.
	ConfigDir string
	RunDir    string
}

// Install copies the running program and the pod's configuration into the run directory. The pod keeps that
// configuration for its whole life, so a change reaches a member only when the operator replaces its pod.
func Install(ctx context.Context, options InstallOptions) error {
	if options.Checksum == "" {
		return errors.New("--config-checksum is required")
	}

	if err := installProgram(options.RunDir); err != nil {
		return fmt.Errorf("copying the agent: %w", err)
	}

	// The init container runs again after the node restarts. By then the ConfigMap may have a newer version, and
	// waiting for this pod's version would never end.
	installed, err := readConfigFiles(options.RunDir)
	if err == nil && installed.checksum() == options.Checksum {
		slog.Info("keeping this pod's copy of the configuration")
		return nil
	}

	files, err := awaitConfigFiles(ctx, options)
	if err != nil {
		return err
	}

	return installConfigFiles(options.RunDir, files)
}

// installProgram does not sync the copy, because that would delay every start. After a crash of the node, the init
// container copies the program again.
func installProgram(runDir string) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}

	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()

	target, err := os.OpenFile(filepath.Join(runDir, ProgramFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}

	_, copyErr := io.Copy(target, source)
	closeErr := target.Close()

	return errors.Join(copyErr, closeErr)
}

// installConfigFiles syncs the copies, because after a crash of the node they may be the only ones of this version.
func installConfigFiles(runDir string, files configFiles) error {
	etcdPath := filepath.Join(runDir, member.EtcdConfigFile)
	if err := durable.Write(etcdPath, bytes.NewReader(files.etcd), 0o644); err != nil {
		return err
	}

	agentPath := filepath.Join(runDir, member.AgentConfigFile)

	return durable.Write(agentPath, bytes.NewReader(files.agent), 0o644)
}

// awaitConfigFiles waits until the mounted ConfigMap has the wanted version. The kubelet caches ConfigMaps, so a new
// pod can see an older version at first.
func awaitConfigFiles(ctx context.Context, options InstallOptions) (configFiles, error) {
	var lastLogged string

	for {
		files, err := readConfigFiles(options.ConfigDir)
		if err == nil && files.checksum() == options.Checksum {
			return files, nil
		}

		found := files.checksum()
		if err != nil {
			found = err.Error()
		}

		if found != lastLogged {
			slog.Info("waiting for the kubelet to show this pod's version of the ConfigMap",
				"wanted", options.Checksum, "found", found)
			lastLogged = found
		}

		select {
		case <-ctx.Done():
			return configFiles{}, fmt.Errorf("waiting for the configuration: %w", context.Cause(ctx))
		case <-time.After(pollInterval):
		}
	}
}
