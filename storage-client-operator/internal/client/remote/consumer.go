package remote

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/quartet-operators/quartet/shared/outcome"
	"github.com/quartet-operators/quartet/storage-client-operator/internal/protocol/pb"
)

const nobody = "00000000-0000-0000-0000-000000000000"

// FetchPin returns the pin of whoever answers. It ends the handshake, so nothing is sent.
func (n Client) FetchPin(ctx context.Context, endpoint string) (pin string, result outcome.Outcome) {
	result = n.exchange(ctx, Session{Provider: Provider{Endpoint: endpoint}}, func(ctx context.Context, c *connection) (string, error) {
		err := c.requireSupported(ctx)
		pin, _ = c.handshake()

		return "", err
	})

	if pin != "" {
		return pin, outcome.Done()
	}

	return "", result
}

// requireSupported asks about nobody, with a call that only later providers have.
func (c *connection) requireSupported(ctx context.Context) error {
	_, err := c.GetDesiredClientState(ctx, &pb.Consumer{Id: nobody})
	switch status.Code(err) {
	case codes.Unimplemented:
		return nil
	case codes.Unavailable, codes.DeadlineExceeded, codes.Canceled, codes.ResourceExhausted:
		return err
	}

	return status.Error(codes.Unimplemented, "")
}

// Onboard may be repeated until it is acknowledged. It tries each version, which a provider checks before the ticket.
func (n Client) Onboard(
	ctx context.Context, provider Provider, ticket, name string,
) (id, version string, result outcome.Outcome) {
	result = n.exchange(ctx, Session{Provider: provider}, func(ctx context.Context, c *connection) (_ string, err error) {
		if err := c.requireSupported(ctx); err != nil {
			return AcknowledgeOnboarding, err
		}

		var consumer *pb.Consumer
		for _, version = range pb.Versions {
			consumer, err = c.OnboardConsumer(ctx, &pb.Application{Ticket: ticket, Name: name, Version: version})
			if status.Code(err) != codes.FailedPrecondition {
				break
			}
		}

		id = consumer.GetId()
		if err == nil && id == "" {
			err = errors.New("it has answered with no ID")
		}

		return OnboardConsumer, err
	})

	return id, version, result
}

// Acknowledge spends the ticket for good. It may be repeated.
func (n Client) Acknowledge(ctx context.Context, s Session) outcome.Outcome {
	return n.exchange(ctx, s, func(ctx context.Context, c *connection) (string, error) {
		_, err := c.AcknowledgeOnboarding(ctx, &pb.Consumer{Id: s.ConsumerID})
		return AcknowledgeOnboarding, err
	})
}

// Heartbeat is what a client says about itself.
type Heartbeat struct {
	Session
	ClientName, Version                     string
	ClusterID, ClusterName, PlatformVersion string
}

// HeartbeatResult is what a provider says about a client.
type HeartbeatResult struct {
	// Unless Outcome is done, there is nothing else.
	outcome.Outcome
	Config
	Channel string
	// HeartbeatOutcome is why the heartbeat was refused, if only that was.
	HeartbeatOutcome outcome.Outcome
	// UnreachableMonitors are the monitors that take no connection from here.
	UnreachableMonitors []string
}

// SendHeartbeat sends a heartbeat, and fetches the consumer's configuration.
func (n Client) SendHeartbeat(ctx context.Context, beat Heartbeat) (standing HeartbeatResult) {
	var answer *pb.Config
	result := n.exchange(ctx, beat.Session, func(ctx context.Context, c *connection) (_ string, err error) {
		if err := c.requireSupported(ctx); err != nil {
			return getClaimConfig, err
		}

		reply, err := c.ReportStatus(ctx, &pb.Heartbeat{
			ConsumerId:      beat.ConsumerID,
			Version:         beat.Version,
			ClientName:      beat.ClientName,
			ClusterId:       beat.ClusterID,
			ClusterName:     beat.ClusterName,
			PlatformVersion: beat.PlatformVersion,
		})

		standing.Channel = quote(reply.GetChannel())
		if err != nil {
			standing.HeartbeatOutcome = judge(reportStatus, beat.redact(err))
		}

		answer, err = c.GetStorageConfig(ctx, &pb.Consumer{Id: beat.ConsumerID})

		return GetStorageConfig, err
	})

	if result.Done() {
		standing.Config, result = readConfig(answer)
	}

	if !result.Done() {
		return HeartbeatResult{Outcome: result}
	}

	standing.UnreachableMonitors = n.silent(ctx, standing.Monitors)

	return standing
}

func (n Client) silent(ctx context.Context, monitors []string) []string {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()

	silent := slices.Clone(monitors)
	var group sync.WaitGroup
	for i, monitor := range monitors {
		group.Go(func() {
			if conn, err := n.dial(ctx, monitor); err == nil {
				silent[i] = ""
				_ = conn.Close()
			}
		})
	}

	group.Wait()

	return slices.DeleteFunc(silent, func(monitor string) bool { return monitor == "" })
}

// VersionFor follows a provider that has been upgraded, whose channel is such as stable-4.17.
func VersionFor(channel, otherwise string) string {
	for _, version := range pb.Versions {
		if strings.HasSuffix(channel, "-"+strings.TrimSuffix(version, ".0")) {
			return version
		}
	}

	return otherwise
}
