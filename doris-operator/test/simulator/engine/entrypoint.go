package engine

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const recoveryAnnotation = "selectdb.com.doris/recovery"

// runModeAnnotations put a container into debug mode if one of them has the value debug.
var runModeAnnotations = []string{"selectdb.com.doris/runmode", "apache.org.doris/runmode"}

// runEntryPoint is one pass through the loop of an entry point. It keeps no state of its own: whatever one pass has
// registered in Doris, the next pass finds there.
// Source: the *_entrypoint.sh files in docker/runtime.
func (s *Sim) runEntryPoint(proc *process) Status {
	if err := s.checkCommand(proc); err != nil {
		return Status{Failed: true, Note: err.Error()}
	}

	isFEThatJoinsBySQL := proc.Role() == FE && proc.mode() != modeRegistered
	if isFEThatJoinsBySQL && !s.entryPointSeesMetadata(proc) {
		return s.runEntryPointOfEmptyFE(proc)
	}

	if err := s.register(proc); err != nil {
		return Status{Note: err.Error()}
	}

	if s.losesDeployMode(proc) {
		proc.localMode = proc.Conf("deploy_mode") != "cloud"
	}

	if proc.isInDebugMode() {
		return Status{Parked: true, Note: "it is in debug mode"}
	}

	command := proc.startCommand()

	// The annotation's value does not matter.
	_, recovers := proc.annotation(recoveryAnnotation)
	if isFEThatJoinsBySQL && recovers {
		command = append(command, recoveryFlag)
	}

	return Status{Launch: command}
}

// checkCommand returns an error if the container's command fails at once.
func (s *Sim) checkCommand(proc *process) error {
	role := proc.Role()
	if role == "" {
		return fmt.Errorf("the image has no command %q", proc.Command)
	}

	if proc.mode() != modeClassic && s.releaseOf(proc) == Release21 {
		return errors.New("the images of 2.1 have no disaggregated entry points")
	}

	if role == MetaService && proc.foundationDB() == "" {
		return errors.New("neither FDB_ENDPOINT nor fdb_cluster is set")
	}

	callsFEs := role != MetaService && proc.mode() != modeRegistered
	if callsFEs && proc.firstArgument() == "" {
		return errors.New("the entry point needs the FEs' address as its argument")
	}

	return nil
}

// startCommand returns the command with which the entry point starts Doris.
func (c Container) startCommand() []string {
	script := fmt.Sprintf("%s/%s/bin/start_%[2]s.sh", Root, c.Role())

	return []string{script, "--console"}
}

func (c Container) isInDebugMode() bool {
	for _, key := range runModeAnnotations {
		if value, _ := c.annotation(key); value == "debug" {
			return true
		}
	}

	return false
}

// losesDeployMode reports whether the entry point fails to add deploy_mode to a compute node's conf. The one of 3.0
// appends it to the image's be.conf, which a mounted one replaces.
// Source: be_disaggregated_entrypoint.sh.
func (s *Sim) losesDeployMode(proc *process) bool {
	isComputeNode := proc.Role() == BE && proc.mode() == modeCloud

	return isComputeNode && s.releaseOf(proc) == Release30 && proc.hasMountedConf()
}

// entryPointSeesMetadata reports whether an FE's entry point finds image/ROLE. Before 4.0, it looks only in the
// default meta_dir.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh.
func (s *Sim) entryPointSeesMetadata(proc *process) bool {
	if s.releaseOf(proc) == Release40 || proc.RoleFileLinked {
		return s.metadata[proc.dataKey()] != nil
	}

	return s.metadata[proc.storageKey(DefaultMetaDir)] != nil
}

// runEntryPointOfEmptyFE adds the FE to the cluster, or founds one.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh.
func (s *Sim) runEntryPointOfEmptyFE(proc *process) Status {
	login, err := s.logIn(proc)
	if err != nil {
		// As in the images, any failure counts as the lack of a master, even a refused login.
		return s.waitOrFound(proc, err.Error())
	}

	if _, password := proc.account(); password != "" {
		s.createPodAccount(proc, login)
	}

	cluster := login.cluster()
	host := proc.advertisedHost()
	port := proc.Port(editLogPortKey)

	isListed := slices.ContainsFunc(cluster.frontends, func(f *frontend) bool { return f.host == host })
	if !isListed {
		statement := fmt.Sprintf(`ALTER SYSTEM ADD %s "%s:%d";`, proc.frontendRole(), host, port)
		if _, err := s.execute(login, statement); err != nil {
			return Status{Note: err.Error()}
		}
	}

	proc.joins = cluster
	command := proc.startCommand()

	// The disaggregated entry point of 3.0 names no helper, even for an FE that joins.
	if proc.mode() == modeCloud && s.releaseOf(proc) == Release30 {
		return Status{Launch: command}
	}

	helper := fmt.Sprintf("%s:%d", cluster.master.host, port)

	return Status{Launch: append(command, "--helper", helper)}
}

// waitOrFound handles an empty FE that finds no master. fe-0 gives up after a while, and founds a cluster. Every
// other FE waits for ever.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh.
func (s *Sim) waitOrFound(proc *process, note string) Status {
	if proc.Ordinal() > 0 {
		return Status{Note: note}
	}

	if s.ticksSince(proc.createdAt) < s.MasterSearch {
		s.busy = true
		return Status{Note: note}
	}

	proc.joins = nil

	return Status{Launch: proc.startCommand(), Note: note}
}

// frontendRole returns the role in which an empty FE adds itself.
// Source: fe_entrypoint.sh, fe_disaggregated_entrypoint.sh.
func (c Container) frontendRole() string {
	followers, err := strconv.Atoi(c.Env["ELECT_NUMBER"])
	if err != nil {
		followers = 1
		if c.mode() == modeClassic {
			followers = 3
		}
	}

	if c.Ordinal() < followers {
		return "FOLLOWER"
	}

	return "OBSERVER"
}

// register does what an entry point does at every start to add its node to the cluster.
func (s *Sim) register(proc *process) error {
	switch {
	case proc.Role() == MetaService:
		return nil
	case proc.mode() == modeRegistered:
		return s.registerAtMetaService(proc)
	case proc.Role() == FE:
		// An FE that has metadata is in a cluster already.
		return nil
	default:
		return s.registerAtFE(proc)
	}
}

// registerAtFE adds a BE or a broker, unless Doris lists its host already, with whatever port.
// Source: be_entrypoint.sh, be_disaggregated_entrypoint.sh, broker_entrypoint.sh.
func (s *Sim) registerAtFE(proc *process) error {
	login, err := s.logIn(proc)
	if err != nil {
		return err
	}

	listStatement, addStatement := proc.registrationStatements()

	listed, err := s.execute(login, listStatement)
	if err != nil {
		return err
	}

	if listed.containsValue(proc.advertisedHost()) {
		return nil
	}

	if proc.Role() == BE {
		s.createPodAccount(proc, login)
	}

	_, err = s.execute(login, addStatement)

	return err
}

// registrationStatements returns the statements with which a BE or a broker looks for itself, and adds itself.
func (c Container) registrationStatements() (list, add string) {
	host := c.advertisedHost()

	if c.Role() == Broker {
		return "SHOW BROKER;", fmt.Sprintf(`ALTER SYSTEM ADD BROKER broker001 "%s:%d"`, host, c.Port(brokerPortKey))
	}

	add = fmt.Sprintf(`ALTER SYSTEM ADD BACKEND "%s:%d"`, host, c.Port(heartbeatPortKey))

	group := c.Env["COMPUTE_GROUP_NAME"]
	if group != "" && c.mode() == modeCloud {
		add += fmt.Sprintf(` PROPERTIES ("tag.compute_group_name" = "%s")`, group)
	}

	return "SHOW BACKENDS;", add
}

// logIn returns a session at the first of the container's FEs that accepts its login, and has a master.
// Source: fe_entrypoint.sh, be_entrypoint.sh.
func (s *Sim) logIn(proc *process) (*session, error) {
	addresses, _ := proc.Peers()
	if len(addresses) == 0 {
		return nil, errors.New("it has no FE's address")
	}

	var failures []error

	for _, address := range addresses {
		login, err := s.logInAt(proc, address)
		if err == nil {
			return login, nil
		}

		failures = append(failures, err)
	}

	return nil, errors.Join(failures...)
}

func (s *Sim) logInAt(proc *process, address string) (*session, error) {
	fe, err := s.reach(proc, address, queryPortKey)
	if err != nil {
		return nil, err
	}

	if fe.usesTLS() && !proc.usesTLS() {
		return nil, errors.New("the FE takes only TLS")
	}

	user, err := proc.authenticate(fe.metadata.cluster)
	if err != nil {
		return nil, err
	}

	// This fails if there is no master, or if the account lacks a privilege.
	login := &session{fe: fe, user: user}
	if _, err := s.execute(login, "show frontends;"); err != nil {
		return nil, err
	}

	return login, nil
}

// authenticate returns the user as whom the entry point gets in: root while that has no password, or else the
// pod's account.
// Source: fe_entrypoint.sh, be_entrypoint.sh.
func (c Container) authenticate(cluster *catalog) (string, error) {
	if !cluster.users[rootUser].hasPassword() {
		return rootUser, nil
	}

	name, password := c.account()

	if c.Role() != FE && strings.ContainsAny(password, " \t\n") {
		return "", errors.New("the script passes the password unquoted, and the shell splits it")
	}

	account := cluster.users[name]
	if account == nil || account.passwordHash != hashPassword(password) {
		return "", loginDenied(name)
	}

	return name, nil
}

// createPodAccount tries to create the pod's account, and ignores a failure. It does so only while root has no
// password. The entry points of 2.1 create no account at all.
// Source: fe_entrypoint.sh, be_entrypoint.sh.
func (s *Sim) createPodAccount(proc *process, login *session) {
	release := s.releaseOf(proc)
	if release == Release21 || login.cluster().users[rootUser].hasPassword() {
		return
	}

	name, password := proc.account()

	// The entry point of 3.0 takes the account for an existing one if its name is a word anywhere in the list. That
	// includes root's role, which is "operator".
	if release == Release30 {
		grants, _ := s.execute(login, "SHOW ALL GRANTS")

		nameAsWord := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
		if nameAsWord.MatchString(fmt.Sprint(grants.Rows)) {
			return
		}
	}

	// As in the scripts, the password is not escaped, and GRANT has the name without quotes.
	if _, err := s.execute(login, fmt.Sprintf("CREATE USER '%s' IDENTIFIED BY '%s'", name, password)); err != nil {
		return
	}

	_, _ = s.execute(login, "GRANT NODE_PRIV ON *.*.* TO "+name)
}

// QueryAs runs a statement in the way that a container's entry point would. The container need not have started.
func (s *Sim) QueryAs(container Container, statement string) ([]map[string]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()

	login, err := s.logIn(&process{Container: container})
	if err != nil {
		return nil, err
	}

	result, err := s.execute(login, statement)
	if err != nil {
		return nil, err
	}

	return result.rowsByColumn(), nil
}
