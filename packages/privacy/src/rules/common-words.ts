/** Account names, default passwords, and first names that are also words. Masking them everywhere would ruin code. */
const COMMON = new Set(
  `about account accounts action actions admin administrator agent airflow alpine android ansible apache api app apps
  archive art assets azureuser backend backup banner bill blog bob body bot build builder buildkite cache changeit changeme
  chase chip circleci claude client cloud code coder codespace codespaces codex components config console container content
  core cursor dart dashboard data database dawn debian default demo deploy deployer desktop dev devel develop developer
  development devops django docker docs drew dummy ec2-user edit elastic elasticsearch email engineer example examples fake
  fedora feed foo foobar bar baz someone me myuser frank frontend gemini ghost git github gitlab gitpod grace grafana grant graph guest hello home hope
  host hunter images index info jack java jenkins jovyan kali keycloak laptop laravel layout linux linuxbrew list local
  localhost login macbook main manager mariadb mark masked mason master max media member miles minio minioadmin mobile mock
  mongo mongodb mysql name nginx nobody node none ollama openai operator oracle other owner page pages pass passphrase passwd
  password placeholder play player portal postgres postgresql private prod production profile project projects public python
  rabbitmq rails ray react redacted redis required rich root rose ruby runner runneradmin rust sample sandbox search secret
  secrets security server service session settings shared shell site sky smith source sqlite src staff staging static
  string student super superuser support swift sysadmin system team temp test tester testing tests token tomcat tools ubuntu
  unknown user username users vagrant value view views vscode web website will windows wordpress work worker workspace www
  www-data you yourname`.split(/\s+/),
);

export const isCommonWord = (word: string): boolean => COMMON.has(word.toLowerCase());
