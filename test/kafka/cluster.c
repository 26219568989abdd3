// Three of librdkafka's mock brokers, on loopback ports. It prints their addresses, then answers each
// line of its input with "ok" or an error, and ends when its input does.
//
//   topic NAME PARTITIONS          leader TOPIC PARTITION BROKER
//   down BROKER                    up BROKER
//   coordinator GROUP BROKER       fail API_KEY ERROR_CODE
#include <stdio.h>

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

enum { BROKERS = 3 };

static rd_kafka_resp_err_t obey(rd_kafka_mock_cluster_t *cluster, const char *line) {
  char name[256];
  int broker, number, code;
  if (sscanf(line, "topic %255s %d", name, &number) == 2)
    return rd_kafka_mock_topic_create(cluster, name, number, BROKERS);
  if (sscanf(line, "leader %255s %d %d", name, &number, &broker) == 3)
    return rd_kafka_mock_partition_set_leader(cluster, name, number, broker);
  if (sscanf(line, "coordinator %255s %d", name, &broker) == 2)
    return rd_kafka_mock_coordinator_set(cluster, "group", name, broker);
  if (sscanf(line, "down %d", &broker) == 1) return rd_kafka_mock_broker_set_down(cluster, broker);
  if (sscanf(line, "up %d", &broker) == 1) return rd_kafka_mock_broker_set_up(cluster, broker);
  if (sscanf(line, "fail %d %d", &number, &code) == 2) {
    rd_kafka_mock_push_request_errors(cluster, (int16_t)number, 1, (rd_kafka_resp_err_t)code);
    return RD_KAFKA_RESP_ERR_NO_ERROR;
  }
  return RD_KAFKA_RESP_ERR__INVALID_ARG;
}

int main(void) {
  char line[512];
  rd_kafka_conf_t *settings = rd_kafka_conf_new();
  // The client only houses the cluster, and would remark that it has no brokers.
  rd_kafka_conf_set(settings, "log_level", "3", NULL, 0);
  rd_kafka_t *client = rd_kafka_new(RD_KAFKA_PRODUCER, settings, line, sizeof line);
  rd_kafka_mock_cluster_t *cluster = client ? rd_kafka_mock_cluster_new(client, BROKERS) : NULL;
  if (!cluster) {
    fputs("The mock cluster did not start.\n", stderr);
    return 1;
  }

  setvbuf(stdout, NULL, _IOLBF, 0);
  puts(rd_kafka_mock_cluster_bootstraps(cluster));
  while (fgets(line, sizeof line, stdin)) {
    rd_kafka_resp_err_t error = obey(cluster, line);
    puts(error ? rd_kafka_err2str(error) : "ok");
  }
  return 0;
}
