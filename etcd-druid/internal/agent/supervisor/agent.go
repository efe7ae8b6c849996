// Package supervisor runs one etcd member inside its pod, under the contract of package member.
//
// One loop owns the volume and the etcd process: it looks, decides and acts, ten times a second.
// HTTP handlers only read what the loop publishes, and question etcd themselves.
package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/localetcd"
	"github.com/quartet-operators/quartet/etcd-druid/internal/agent/volume"
	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

// Options say which member to run, and where.
type Options struct {
	PodName   string
	Namespace string
	PodUID    string

	// VolumeDir, RunDir and OrderDir are member.DataMount, member.RunMount and member.OrderMount in a pod.
	VolumeDir string
	RunDir    string
	OrderDir  string

	// ListenAddress is the IP address of all three ports; every address if empty.
	ListenAddress string
	// Etcd is the etcd program; the image's if empty.
	Etcd string
	// Agent is the etcd-agent program; the running one if empty.
	Agent string
	// Output takes etcd's log, and Log the agent's; the process's own if nil.
	Output io.Writer
	Log    *slog.Logger
}

// Run supervises the member until ctx ends, then stops etcd and waits for it. It fails only if it
// cannot report: everything else is a Problem in the report.
func Run(ctx context.Context, options Options) error {
	if err := options.complete(); err != nil {
		return err
	}

	settings, err := loadSettings(options)
	if err != nil {
		return err
	}

	listener, err := net.Listen("tcp", net.JoinHostPort(options.ListenAddress, strconv.Itoa(int(settings.Config.ReportPort))))
	if err != nil {
		return fmt.Errorf("serving reports: %w", err)
	}

	supervisor := newSupervisor(options, settings)
	web := &http.Server{
		Handler:           supervisor.handler(),
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
	}

	ctx, cancel := context.WithCancel(ctx)
	served := make(chan error)
	go func() {
		err := web.Serve(listener)
		cancel()
		served <- err
	}()

	supervisor.run(ctx)

	closeErr := web.Close()

	if err := <-served; !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving reports: %w", err)
	}

	return closeErr
}

func (o *Options) complete() (err error) {
	if o.PodName == "" || o.Namespace == "" || o.PodUID == "" {
		return fmt.Errorf(
			"set %s, %s and %s to say which member this is",
			member.PodNameEnv, member.PodNamespaceEnv, member.PodUIDEnv)
	}

	if o.ListenAddress != "" && net.ParseIP(o.ListenAddress) == nil {
		return fmt.Errorf("--listen-address must be an IP address with no port, not %q", o.ListenAddress)
	}

	o.Log = cmp.Or(o.Log, slog.Default())
	if o.Output == nil {
		o.Output = os.Stderr
	}

	if o.Agent == "" {
		o.Agent, err = os.Executable()
	}

	return err
}

func loadSettings(options Options) (localetcd.Settings, error) {
	files, err := readConfigFiles(options.RunDir)
	if err != nil {
		return localetcd.Settings{}, fmt.Errorf("%w; `etcd-agent install` must run first", err)
	}

	settings := localetcd.Settings{
		Pod:           options.PodName,
		DataDir:       volume.Volume(options.VolumeDir).DataDir(),
		ListenAddress: options.ListenAddress,
	}

	// Not strict: a newer operator may write fields that this agent does not know.
	if err := yaml.Unmarshal(files.agent, &settings.Config); err != nil {
		return localetcd.Settings{}, fmt.Errorf("%s: %w", filepath.Join(options.RunDir, member.AgentConfigFile), err)
	}

	c := settings.Config
	if c.Domain == "" || c.Client.Port <= 0 || c.Peer.Port <= 0 || c.ReportPort <= 0 {
		return localetcd.Settings{}, fmt.Errorf(
			"%s must set domain, client.port, peer.port and reportPort", member.AgentConfigFile)
	}

	settings.Shared, err = localetcd.ParseShared(files.etcd)
	if err != nil {
		return localetcd.Settings{}, fmt.Errorf("%s: %w", filepath.Join(options.RunDir, member.EtcdConfigFile), err)
	}

	return settings, nil
}
