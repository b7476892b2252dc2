# The stock server runs the networks, and tfgec in front of it turns text into their inputs.
#
#   tfgec export
#   TFGEC_API_KEY=choose-a-key docker compose -f serving/compose.yaml up
name: tfgec

services:
  networks:
    image: tensorflow/serving:2.20.0
    command:
      - --model_config_file=/models/models.config
      - --model_config_file_poll_wait_seconds=10
      - --monitoring_config_file=/config/monitoring.config
      - --enable_grpc_healthcheck_service=true
    volumes:
      - ../saved_models:/models:ro
      - .:/config:ro
    # It has no authentication, so it publishes no port. It listens once its models are loaded.
    healthcheck:
      test: [CMD, bash, -c, "exec 3<> /dev/tcp/127.0.0.1/8500"]
      interval: 5s
      start_period: 2m
    restart: unless-stopped

  tfgec:
    build:
      context: ..
      dockerfile: serving/Dockerfile
    image: tfgec:0.2.0
    command: [--models=/models, --server=networks:8500]
    environment:
      TFGEC_API_KEY: ${TFGEC_API_KEY:?choose an API key}
    volumes:
      - ../saved_models:/models:ro
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    depends_on:
      networks:
        condition: service_healthy
    stop_grace_period: 130s
    restart: unless-stopped
