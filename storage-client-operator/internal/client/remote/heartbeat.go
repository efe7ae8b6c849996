package remote

import (
	"context"
	"net"
	"sync"
	"time"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

const monitorDialTimeout = 2 * time.Second

// Heartbeat is what a client reports about itself.
type Heartbeat struct {
	Session
	ClientName string
	// Version is the version of the protocol.
	Version string

	ClusterID       string
	ClusterName     string
	PlatformVersion string
}

// HeartbeatResult is what a provider answers a client.
type HeartbeatResult struct {
	// Outcome is that of fetching the Config. Unless it is done, the other fields are empty.
	outcome.Outcome
	Config

	// HeartbeatOutcome is that of the heartbeat itself, which a provider may refuse while it still sends the Config.
	HeartbeatOutcome outcome.Outcome
	// Channel is the subscription channel that the provider asks for, if any.
	Channel string
	// UnreachableMonitors are the monitors to which this process cannot connect.
	UnreachableMonitors []string
}

// SendHeartbeat sends a heartbeat, fetches the consumer's configuration, and tries to connect to each monitor.
func (c Client) SendHeartbeat(ctx context.Context, heartbeat Heartbeat) HeartbeatResult {
	var (
		result HeartbeatResult
		answer *pb.Config
	)

	fetched := c.exchange(ctx, heartbeat.Session, func(ctx context.Context, conn *connection) (method, error) {
		// A provider that has been upgraded too far lacks the method with which claims are read.
		if err := conn.requireSupportedVersion(ctx); err != nil {
			return methodGetClaimConfig, err
		}

		result.Channel, result.HeartbeatOutcome = conn.reportStatus(ctx, heartbeat)

		var err error
		answer, err = conn.GetStorageConfig(ctx, &pb.Consumer{Id: heartbeat.ConsumerID})

		return methodGetConfig, err
	})
	if !fetched.Done() {
		return HeartbeatResult{Outcome: fetched}
	}

	config, err := parseConfig(answer)
	if err != nil {
		return HeartbeatResult{Outcome: unusableAnswer(err)}
	}

	result.Config = config
	result.UnreachableMonitors = c.findUnreachable(ctx, config.Monitors)

	return result
}

func (c *connection) reportStatus(ctx context.Context, heartbeat Heartbeat) (channel string, result outcome.Outcome) {
	reply, err := c.ReportStatus(ctx, &pb.Heartbeat{
		ConsumerId:      heartbeat.ConsumerID,
		Version:         heartbeat.Version,
		ClientName:      heartbeat.ClientName,
		ClusterId:       heartbeat.ClusterID,
		ClusterName:     heartbeat.ClusterName,
		PlatformVersion: heartbeat.PlatformVersion,
	})
	if err != nil {
		return "", explainAnswer(methodReportStatus, heartbeat.redact(err))
	}

	return sanitize(reply.GetChannel()), outcome.Done()
}

// findUnreachable dials all monitors at the same time, and returns those that accept no TCP connection.
func (c Client) findUnreachable(ctx context.Context, monitors []string) []string {
	ctx, cancel := context.WithTimeout(ctx, monitorDialTimeout)
	defer cancel()

	reachable := make([]bool, len(monitors))

	var dials sync.WaitGroup
	for i, monitor := range monitors {
		dials.Go(func() { reachable[i] = c.canConnect(ctx, monitor) })
	}

	dials.Wait()

	var unreachable []string
	for i, monitor := range monitors {
		if !reachable[i] {
			unreachable = append(unreachable, monitor)
		}
	}

	return unreachable
}

func (c Client) canConnect(ctx context.Context, address string) bool {
	conn, err := c.dial(ctx, address)
	if err != nil {
		return false
	}

	_ = conn.Close()

	return true
}

func (c Client) dial(ctx context.Context, address string) (net.Conn, error) {
	if c.Dial != nil {
		return c.Dial(ctx, address)
	}

	var dialer net.Dialer

	return dialer.DialContext(ctx, "tcp", address)
}
