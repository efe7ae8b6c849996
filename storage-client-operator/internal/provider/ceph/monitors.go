package ceph

import (
	"context"
	"slices"
)

// monitorAddress is one address of a monitor, as `ceph mon dump` prints it.
type monitorAddress struct {
	// Type is v1 or v2, the version of the wire protocol.
	Type string
	Addr string
}

// Monitors implements Cluster. It gives a monitor's msgr2 address if the monitor has one.
func (c Commands) Monitors(ctx context.Context) ([]string, error) {
	var dump struct {
		Mons []struct {
			Name        string
			PublicAddrs struct{ Addrvec []monitorAddress } `json:"public_addrs"`
		}
	}
	if err := c.askMonitors(ctx, &dump, "mon dump"); err != nil {
		return nil, err
	}

	var monitors []string
	for _, monitor := range dump.Mons {
		if addresses := monitor.PublicAddrs.Addrvec; len(addresses) > 0 {
			monitors = append(monitors, monitor.Name+"="+preferMsgr2(addresses))
		}
	}

	slices.Sort(monitors)

	return monitors, nil
}

func preferMsgr2(addresses []monitorAddress) string {
	for _, address := range addresses {
		if address.Type == "v2" {
			return address.Addr
		}
	}

	return addresses[0].Addr
}
