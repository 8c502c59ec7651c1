# promtool test rules alerts.test.yml. Each test lists every alert that is firing.
rule_files: [alerts.yml]
evaluation_interval: 30s

tests:
  - name: a sell-out and a lost cache wake nobody
    interval: 1m
    input_series:
      - { series: 'flash_sale_store_up{store="redis"}', values: 1x30 }
      - { series: 'flash_sale_store_up{store="cache"}', values: 0x30 }
      - { series: 'flash_sale_refusals_total{code="sold_out"}', values: 0+900000x30 }
      - { series: flash_sale_oldest_pending_win_age_seconds, values: 2x30 }
      - { series: flash_sale_rejected_wins, values: 0x30 }
      - { series: 'flash_sale_outbox_failed{topic="webhook"}', values: 0x30 }
      - { series: 'flash_sale_outbox_oldest_age_seconds{topic="webhook"}', values: 60x30 }
      - { series: flash_sale_last_report_timestamp_seconds, values: -90000x30 }
    promql_expr_test:
      - expr: count_over_time(ALERTS{alertstate="firing"}[30m])
        eval_time: 30m
        exp_samples: []

  - name: no replica is left
    promql_expr_test:
      - expr: &firing count by (alertname, store, topic) (ALERTS{alertstate="firing"})
        eval_time: 2m
        exp_samples:
          - { labels: '{alertname="FlashSaleDown"}', value: 1 }

  - name: Postgres is away during a sale
    interval: 15s
    input_series:
      - { series: 'flash_sale_store_up{store="postgres",instance="a"}', values: 0x20 }
      - { series: 'flash_sale_store_up{store="postgres",instance="b"}', values: 0x20 }
      - { series: 'flash_sale_refusals_total{code="unavailable"}', values: 0+100x20 }
      - { series: flash_sale_oldest_pending_win_age_seconds, values: 0+15x20 }
    promql_expr_test:
      - expr: *firing
        eval_time: 4m
        exp_samples:
          - { labels: '{alertname="FlashSaleStoreDown",store="postgres"}', value: 1 }
          - { labels: '{alertname="FlashSaleRequestsFailing"}', value: 1 }
          - { labels: '{alertname="FlashSaleWinsNotSettling"}', value: 1 }

  - name: what can wait for the morning
    interval: 1m
    input_series:
      - { series: 'flash_sale_store_up{store="redis"}', values: 1x30 }
      - { series: flash_sale_rejected_wins, values: 3x30 }
      - { series: 'flash_sale_outbox_failed{topic="webhook"}', values: 1x30 }
      - { series: 'flash_sale_outbox_oldest_age_seconds{topic="sale.changed"}', values: 0+60x30 }
      - { series: flash_sale_last_report_timestamp_seconds, values: -93600x30 }
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="FlashSaleWinsRejected"}', value: 1 }
          - { labels: '{alertname="FlashSaleOutboxStuck",topic="webhook"}', value: 1 }
          - { labels: '{alertname="FlashSaleOutboxStuck",topic="sale.changed"}', value: 1 }
          - { labels: '{alertname="FlashSaleReportOverdue"}', value: 1 }
