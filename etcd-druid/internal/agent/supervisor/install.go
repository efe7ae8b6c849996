package supervisor

import (
	"bytes"
	"cmp"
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

// ProgramFile is the name under which Install leaves the agent in the run directory.
const ProgramFile = "etcd-agent"

// InstallOptions say what to copy where.
type InstallOptions struct {
	// Checksum is the member.Checksum of the configuration that the pod was made for.
	Checksum  string
	ConfigDir string
	RunDir    string
}

// Install copies the running program and the pod's configuration into the run directory. The pod
// then keeps that configuration for life, so an edit reaches members only as they are rolled.
func Install(ctx context.Context, options InstallOptions) error {
	if options.Checksum == "" {
		return errors.New("--config-checksum is required")
	}

	if err := installProgram(options.RunDir); err != nil {
		return fmt.Errorf("copying the agent: %w", err)
	}

	// After a node restarts this runs again, and the ConfigMap may have moved on for good.
	if kept, err := readConfigFiles(options.RunDir); err == nil && kept.checksum() == options.Checksum {
		slog.Info("keeping this pod's copy of the configuration")
		return nil
	}

	files, err := awaitConfigFiles(ctx, options)
	if err != nil {
		return err
	}

	if err := durable.Write(filepath.Join(options.RunDir, member.EtcdConfigFile), bytes.NewReader(files.etcd), 0o644); err != nil {
		return err
	}

	return durable.Write(filepath.Join(options.RunDir, member.AgentConfigFile), bytes.NewReader(files.agent), 0o644)
}

// installProgram does not sync, which would delay every start. After a crash of the node it runs again.
func installProgram(runDir string) error {
	path, err := os.Executable()
	if err != nil {
		return err
	}

	program, err := os.Open(path)
	if err != nil {
		return err
	}
	defer program.Close()

	installed, err := os.OpenFile(filepath.Join(runDir, ProgramFile), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}

	_, err = io.Copy(installed, program)

	return errors.Join(err, installed.Close())
}

func awaitConfigFiles(ctx context.Context, options InstallOptions) (configFiles, error) {
	for said := ""; ; {
		files, err := readConfigFiles(options.ConfigDir)
		found := files.checksum()
		if err != nil {
			found = err.Error()
		} else if found == options.Checksum {
			return files, nil
		}

		if found != said {
			slog.Info(
				"waiting for the kubelet to show this pod's version of the ConfigMap",
				"wanted", options.Checksum, "found", found)
			said = found
		}

		select {
		case <-ctx.Done():
			return configFiles{}, fmt.Errorf("waiting for the configuration: %w", context.Cause(ctx))
		case <-time.After(pollInterval):
		}
	}
}

type configFiles struct{ etcd, agent []byte }

func (f configFiles) checksum() string { return member.Checksum(f.etcd, f.agent) }

func readConfigFiles(dir string) (configFiles, error) {
	etcd, etcdErr := os.ReadFile(filepath.Join(dir, member.EtcdConfigFile))
	agent, agentErr := os.ReadFile(filepath.Join(dir, member.AgentConfigFile))

	return configFiles{etcd: etcd, agent: agent}, cmp.Or(etcdErr, agentErr)
}
