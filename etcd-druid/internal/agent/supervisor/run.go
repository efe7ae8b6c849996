package supervisor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/quartet-operators/quartet/etcd-druid/internal/member"
)

const (
	readHeaderTimeout = 10 * time.Second
	idleTimeout       = 2 * time.Minute
)

// Options say which member to run, and where its files are.
type Options struct {
	PodName   string
	Namespace string
	PodUID    string

	// In a pod, VolumeDir, RunDir and OrderDir are member.DataMount, member.RunMount and member.OrderMount.
	VolumeDir string
	RunDir    string
	OrderDir  string

	// ListenAddress is the IP address of the client, peer and report ports. If it is empty, they use all addresses.
	ListenAddress string
	// Etcd is the path of the etcd program. The default is the one in the image.
	Etcd string
	// Agent is the path of the etcd-agent program. The default is the running program.
	Agent string
	// Output receives etcd's log. The default is standard error.
	Output io.Writer
	// Log is the agent's own logger. The default is slog's.
	Log *slog.Logger
}

// Run supervises the member until ctx ends, and then stops etcd and waits for it. It returns an error only if it
// cannot serve the report. Every other failure becomes the Problem in the report, where the operator can see it.
func Run(ctx context.Context, options Options) error {
	if err := options.validate(); err != nil {
		return err
	}

	if err := options.setDefaults(); err != nil {
		return err
	}

	settings, err := loadSettings(options)
	if err != nil {
		return err
	}

	address := net.JoinHostPort(options.ListenAddress, strconv.Itoa(int(settings.Config.ReportPort)))
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("serving reports: %w", err)
	}

	supervisor := newSupervisor(options, settings)
	server := &http.Server{
		Handler:           supervisor.handler(),
		ReadHeaderTimeout: readHeaderTimeout,
		IdleTimeout:       idleTimeout,
	}

	// If the server fails, the loop must end too: the operator cannot manage a member that does not report.
	ctx, cancel := context.WithCancel(ctx)
	serveResult := make(chan error)
	go func() {
		err := server.Serve(listener)
		cancel()
		serveResult <- err
	}()

	supervisor.run(ctx)

	// The server closes only after the loop has ended, so the agent keeps reporting while etcd shuts down.
	closeErr := server.Close()

	if err := <-serveResult; !errors.Is(err, http.ErrServerClosed) {
		return fmt.Errorf("serving reports: %w", err)
	}

	return closeErr
}

func (o *Options) validate() error {
	identifiesMember := o.PodName != "" && o.Namespace != "" && o.PodUID != ""
	if !identifiesMember {
		return fmt.Errorf("set %s, %s and %s to say which member this is",
			member.PodNameEnv, member.PodNamespaceEnv, member.PodUIDEnv)
	}

	if o.ListenAddress != "" && net.ParseIP(o.ListenAddress) == nil {
		return fmt.Errorf("--listen-address must be an IP address with no port, not %q", o.ListenAddress)
	}

	return nil
}

func (o *Options) setDefaults() error {
	if o.Log == nil {
		o.Log = slog.Default()
	}

	if o.Output == nil {
		o.Output = os.Stderr
	}

	if o.Agent == "" {
		path, err := os.Executable()
		if err != nil {
			return fmt.Errorf("finding the agent's own program: %w", err)
		}

		o.Agent = path
	}

	return nil
}
