<?xml version="1.0" encoding="UTF-8"?>
<!-- A POM with which build.gradle has Maven write the plugin's descriptor. It is not published. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>jescape</groupId>
  <artifactId>jescape-maven-plugin</artifactId>
  <version>${revision}</version>
  <packaging>maven-plugin</packaging>
  <name>jescape</name>
  <prerequisites><maven>3.6.3</maven></prerequisites>
  <properties><project.build.sourceEncoding>UTF-8</project.build.sourceEncoding></properties>
  <build>
    <directory>${out}</directory>
    <outputDirectory>${classes}</outputDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-plugin-plugin</artifactId>
        <version>3.7.1</version>
        <configuration>
          <goalPrefix>jescape</goalPrefix>
          <outputDirectory>${out}</outputDirectory>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
